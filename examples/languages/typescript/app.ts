import { App, Stack, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import { IpTarget } from 'aws-cdk-lib/aws-elasticloadbalancingv2-targets';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Access, Allowlist, PerimeterCheck, RestrictedEksCluster, SecureApiLoadBalancer } from 'cdk-kube-perimeter';

const app = new App();
Validations.of(app).addPlugins(new PerimeterCheck());
const stack = new Stack(app, 'Platform');
const vpc = new ec2.Vpc(stack, 'Vpc');

new RestrictedEksCluster(stack, 'Cluster', {
  vpc,
  version: eks.KubernetesVersion.V1_35,
  access: Access.internetFrom(Allowlist.of('44.10.20.0/24')),
  administrators: [iam.Role.fromRoleName(stack, 'Admin', 'PlatformAdmin')],
});

new SecureApiLoadBalancer(stack, 'Api', {
  vpc,
  access: Access.vpcOnly(),
  targets: [new IpTarget('10.0.128.10')],
  targetSecurityGroups: [new ec2.SecurityGroup(stack, 'ControlPlane', { vpc })],
});

app.synth();
