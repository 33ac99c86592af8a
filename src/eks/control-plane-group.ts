import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';

/** The group of a cluster that is on its control plane and not on its nodes, or else the one that is on both. */
export function controlPlaneGroupOf(cluster: eks.ICluster): ec2.ISecurityGroup {
  const isSharedWithNodes = (group: ec2.ISecurityGroup) =>
    group.node.scope === cluster && group.node.id === 'ClusterSecurityGroup';
  return cluster.connections.securityGroups.find((group) => !isSharedWithNodes(group)) ?? cluster.clusterSecurityGroup;
}
