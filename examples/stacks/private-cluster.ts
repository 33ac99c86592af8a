import { KubectlV35Layer } from '@aws-cdk/lambda-layer-kubectl-v35';
import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Access, OperatorTunnel, RestrictedEksCluster } from 'cdk-kube-perimeter';
import { Construct } from 'constructs';

/** An EKS cluster in a VPC with no route to the internet. CI runners reach it directly, and operators through a tunnel. */
export class PrivateClusterStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    const vpc = new ec2.Vpc(this, 'Vpc', {
      subnetConfiguration: [{ name: 'Isolated', subnetType: ec2.SubnetType.PRIVATE_ISOLATED }],
    });
    const admin = iam.Role.fromRoleName(this, 'Admin', 'PlatformAdmin');

    const cluster = new RestrictedEksCluster(this, 'Cluster', {
      vpc,
      version: eks.KubernetesVersion.V1_35,
      kubectlLayer: new KubectlV35Layer(this, 'Kubectl'),
      access: Access.privateFrom(new ec2.SecurityGroup(this, 'CiRunners', { vpc })),
      administrators: [admin],
      addVpcEndpoints: true,
    });
    new OperatorTunnel(this, 'Tunnel', { cluster, operators: [admin] });
  }
}
