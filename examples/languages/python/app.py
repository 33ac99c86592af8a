from aws_cdk import App, Stack, Validations
from aws_cdk import aws_ec2 as ec2
from aws_cdk import aws_eks_v2 as eks
from aws_cdk import aws_iam as iam
from aws_cdk.aws_elasticloadbalancingv2_targets import IpTarget
from cdk_kube_perimeter import Access, Allowlist, PerimeterCheck, RestrictedEksCluster, SecureApiLoadBalancer

app = App()
Validations.of(app).add_plugins(PerimeterCheck())
stack = Stack(app, "Platform")
vpc = ec2.Vpc(stack, "Vpc")

RestrictedEksCluster(
    stack,
    "Cluster",
    vpc=vpc,
    version=eks.KubernetesVersion.V1_35,
    access=Access.internet_from(Allowlist.of("44.10.20.0/24")),
    administrators=[iam.Role.from_role_name(stack, "Admin", "PlatformAdmin")],
)

SecureApiLoadBalancer(
    stack,
    "Api",
    vpc=vpc,
    access=Access.vpc_only(),
    targets=[IpTarget("10.0.128.10")],
    target_security_groups=[ec2.SecurityGroup(stack, "ControlPlane", vpc=vpc)],
)

app.synth()
