export type { EksClusterOptions } from './cluster-options.generated';
export { OperatorTunnel } from './operator-tunnel';
export type { OperatorTunnelProps } from './operator-tunnel';
export { RestrictedEksCluster } from './restricted-eks-cluster';
export type { ApiAccessOptions, RestrictedEksClusterProps } from './restricted-eks-cluster';
