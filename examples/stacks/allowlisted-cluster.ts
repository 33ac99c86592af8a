import { join } from 'node:path';
import { KubectlV35Layer } from '@aws-cdk/lambda-layer-kubectl-v35';
import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Access, Allowlist, RestrictedEksCluster } from 'cdk-kube-perimeter';
import { Construct } from 'constructs';

/** An EKS cluster that the offices, a hosting platform and the deployer reach over the internet. */
export class AllowlistedClusterStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    new RestrictedEksCluster(this, 'Cluster', {
      vpc: new ec2.Vpc(this, 'Vpc', { natGateways: 1 }),
      version: eks.KubernetesVersion.V1_35,
      kubectlLayer: new KubectlV35Layer(this, 'Kubectl'),
      access: Access.internetFrom(
        Allowlist.fromFile(join(__dirname, '../data/office.txt')),
        Allowlist.fromFile(join(__dirname, '../data/hosting-platform.csv')),
        Allowlist.deployer(this),
      ),
      administrators: [iam.Role.fromRoleName(this, 'Admin', 'PlatformAdmin')],
    });
  }
}
