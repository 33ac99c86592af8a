package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awseksv2"
	elbv2 "github.com/aws/aws-cdk-go/awscdk/v2/awselasticloadbalancingv2"
	targets "github.com/aws/aws-cdk-go/awscdk/v2/awselasticloadbalancingv2targets"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"
	perimeter "github.com/cdk-kube-perimeter/cdk-kube-perimeter-go/cdkkubeperimeter"
)

func main() {
	defer jsii.Close()

	app := awscdk.NewApp(nil)
	awscdk.Validations_Of(app).AddPlugins(perimeter.NewPerimeterCheck(nil))
	stack := awscdk.NewStack(app, jsii.String("Platform"), nil)
	vpc := awsec2.NewVpc(stack, jsii.String("Vpc"), nil)

	perimeter.NewRestrictedEksCluster(stack, jsii.String("Cluster"), &perimeter.RestrictedEksClusterProps{
		Vpc:            vpc,
		Version:        awseksv2.KubernetesVersion_V1_35(),
		Access:         perimeter.Access_InternetFrom(perimeter.Allowlist_Of(jsii.String("44.10.20.0/24"))),
		Administrators: &[]awsiam.IPrincipal{awsiam.Role_FromRoleName(stack, jsii.String("Admin"), jsii.String("PlatformAdmin"), nil)},
	})

	controlPlane := awsec2.NewSecurityGroup(stack, jsii.String("ControlPlane"), &awsec2.SecurityGroupProps{Vpc: vpc})
	perimeter.NewSecureApiLoadBalancer(stack, jsii.String("Api"), &perimeter.SecureApiLoadBalancerProps{
		Vpc:                  vpc,
		Access:               perimeter.Access_VpcOnly(),
		Targets:              &[]elbv2.INetworkLoadBalancerTarget{targets.NewIpTarget(jsii.String("10.0.128.10"), nil, nil)},
		TargetSecurityGroups: &[]awsec2.ISecurityGroup{controlPlane},
	})

	app.Synth(nil)
}
