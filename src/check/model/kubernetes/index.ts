import { Balancer } from './balancer';
import { Context } from './cluster';
import { endpointsOf, KubernetesEndpoint } from './endpoints';
import { entriesIn } from './field';
import { Gateway, readGateway } from './gateway';
import { Ingress, readIngresses } from './ingress';
import { Objects } from './objects';
import { readService, Service } from './service';
import { serviceAnnotation } from './service-owner';
import { acceleratorOf } from './side-doors';
import { Manifest, Value } from '../../read/inputs';
import { Catalog } from '../aws/catalog';
import { Endpoint } from '../endpoint';

export type { KubernetesEndpoint };

/** The load balancers that controllers make of Services, Ingresses and Gateways. */
export interface KubernetesModel extends Context {
  /** Of every type. */
  readonly services: readonly Service[];
  /** Those that a controller of AWS answers, as for `gateways`. */
  readonly ingresses: readonly Ingress[];
  readonly gateways: readonly Gateway[];
  readonly balancers: readonly Balancer[];
  readonly endpoints: readonly KubernetesEndpoint[];
  /** The same endpoint with its controller, class and scheme, if it is one of these. */
  detailsOf(endpoint: Endpoint): KubernetesEndpoint | undefined;
  /** Every range, prefix list and security group that the manifest names as a source. */
  writtenSourcesOf(balancer: Balancer): Value[];
}

function writtenSourcesOf({ manifest, listeners }: Balancer): Value[] {
  const { ranges, prefixLists, groups } = listeners.at(0)?.filter ?? {};
  return [ranges, prefixLists, groups, serviceAnnotation(manifest, 'extra-security-groups')].flatMap(entriesIn);
}

export function kubernetesModel(manifests: readonly Manifest[], catalog: Catalog): KubernetesModel {
  const objects = new Objects(manifests);
  const context = { catalog, objects };
  const services = objects.ofKind('Service').map((manifest) => readService(context, manifest));
  const ingresses = readIngresses(context);
  const gateways = objects.ofKind('Gateway').flatMap((manifest) => readGateway(context, manifest) ?? []);
  const balancers = [...services, ...ingresses, ...gateways].flatMap(({ balancer }) => balancer ?? []);
  const endpoints = balancers.flatMap((balancer) => endpointsOf(balancer, acceleratorOf(context, balancer.manifest)));
  const own = new Map<Endpoint, KubernetesEndpoint>(endpoints.map((endpoint) => [endpoint, endpoint]));
  return {
    ...context,
    services,
    ingresses,
    gateways,
    balancers,
    endpoints,
    detailsOf: (endpoint) => own.get(endpoint),
    writtenSourcesOf,
  };
}
