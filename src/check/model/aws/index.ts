import { Catalog } from './catalog';
import { Cluster, readClusters } from './clusters';
import { AwsEndpoint, clusterEndpoint, listenerEndpoint } from './endpoints';
import { LoadBalancer, readLoadBalancers } from './load-balancers';
import { Inputs } from '../../read/inputs';
import { Endpoint } from '../endpoint';

export { tracePath } from './trace';
export type { PathSource } from './trace';
export type { Trace, Verdict } from './walk';

/** The clusters and load balancers that CloudFormation makes. */
export interface AwsModel {
  readonly catalog: Catalog;
  readonly clusters: readonly Cluster[];
  readonly loadBalancers: readonly LoadBalancer[];
  readonly endpoints: readonly AwsEndpoint[];
  /** The same endpoint with what it was made from, if it is one of these. */
  detailsOf(endpoint: Endpoint): AwsEndpoint | undefined;
}

export function awsModel(inputs: Inputs): AwsModel {
  const catalog = new Catalog(inputs);
  const clusters = readClusters(catalog);
  const loadBalancers = readLoadBalancers(catalog);
  const endpoints = [
    ...clusters.map((cluster) => clusterEndpoint(catalog, cluster)),
    ...loadBalancers.flatMap((balancer) =>
      balancer.listeners.map((listener) => listenerEndpoint(catalog, balancer, listener)),
    ),
  ];
  const own = new Map<Endpoint, AwsEndpoint>(endpoints.map((endpoint) => [endpoint, endpoint]));
  return { catalog, clusters, loadBalancers, endpoints, detailsOf: (endpoint) => own.get(endpoint) };
}
