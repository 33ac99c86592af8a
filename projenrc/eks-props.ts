import { ProjenStruct, Struct } from '@mrgrain/jsii-struct-builder';
import { awscdk } from 'projen';

/** jsii cannot leave out an inherited prop, so the part of `ClusterProps` that RestrictedEksCluster takes is generated. */
export function generateEksProps(project: awscdk.AwsCdkConstructLibrary): void {
  const struct = new ProjenStruct(project, {
    name: 'EksClusterOptions',
    description: "The props of `aws-eks-v2`'s `Cluster`, without `endpointAccess` and with `vpc` required.",
    filePath: 'src/eks/cluster-options.generated.ts',
  });
  struct
    .mixin(Struct.fromFqn('aws-cdk-lib.aws_eks_v2.ClusterProps'))
    .omit('endpointAccess')
    .map((prop) => ({ ...prop, docs: { ...prop.docs, example: undefined, custom: undefined } }))
    .map((prop) =>
      prop.name === 'vpc' ? { ...prop, optional: false, docs: { summary: 'The VPC of the cluster.' } } : prop,
    )
    .update('vpcSubnets', {
      docs: { default: '- the public and private subnets, or the isolated ones if the VPC has no private ones' },
    })
    .update('clusterLogging', { docs: { default: '- audit and authenticator' } })
    .update('mastersRole', {
      docs: {
        summary: 'A role with full rights in the cluster. It counts as an administrator.',
        remarks: undefined,
        see: undefined,
      },
    });
}
