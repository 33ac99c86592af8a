// From a host to a service of AWS, without the internet.
import { whyBlocked } from './connections';
import { Blockage } from './walk';
import { Host } from '../model/host';
import { Subnet, VpcEndpoint } from '../model/network';
import { HTTPS_PORT, tcp } from '../model/traffic';

/** Why a host cannot use a service through a VPC endpoint. */
export type EndpointGap =
  | { readonly kind: 'no-endpoint' }
  | { readonly kind: 'not-routed' | 'no-private-dns'; readonly endpoint: VpcEndpoint }
  | { readonly kind: 'blocked'; readonly blockage: Blockage };

/** Undefined if the host can use the service, or may. */
export function endpointGap(host: Host, subnet: Subnet, service: string): EndpointGap | undefined {
  if (!subnet.vpc) return undefined;
  const { endpoints } = subnet.vpc;
  if (endpoints.some((endpoint) => endpoint.service === undefined && !endpoint.isVpcUnknown)) return undefined;

  const gaps = endpoints
    .filter((endpoint) => endpoint.service === service)
    .map((endpoint) => gapTo(endpoint, host, subnet));
  return gaps.includes(undefined) ? undefined : (gaps[0] ?? { kind: 'no-endpoint' });
}

function gapTo(endpoint: VpcEndpoint, host: Host, subnet: Subnet): EndpointGap | undefined {
  if (endpoint.isVpcUnknown || endpoint.isGateway.unknown) return undefined;
  if (endpoint.isGateway.value) {
    const own = subnet.routeTable.state === 'known' ? subnet.routeTable.value.subject : undefined;
    const isRouted = endpoint.routeTables.some((table) => table === undefined || table === own);
    return isRouted ? undefined : { kind: 'not-routed', endpoint };
  }
  if (!endpoint.mayBeResolved) return { kind: 'no-private-dns', endpoint };
  const blockage = whyBlocked({ ...host, subnets: [subnet] }, endpoint, tcp(HTTPS_PORT));
  return blockage && { kind: 'blocked', blockage };
}
