import { Catalog, groupBy, keyOf } from './catalog';
import { whyBlocked } from './flows';
import { Host, hostOf } from './hosts';
import { routeTableKey } from './routes';
import { Subnet } from './subnets';
import { HTTPS_PORT, tcp } from './traffic';
import { TYPE } from './types';
import { Reference, Resource } from '../../read/inputs';
import { booleanOf, endingOf, listOf, resourceOf, textOf } from '../values';

const UNKNOWN = '?';

/** `ecr.api` for `com.amazonaws.eu-west-1.ecr.api`, whether or not the Region is known. */
function serviceOf({ properties }: Resource): string {
  const ending = endingOf(properties.ServiceName);
  return (
    /^(?:(?:cn\.)?com\.amazonaws\.[^.]+)?\.(.+)$/.exec(ending)?.[1].replace(/-fips$/, '') ??
    textOf(properties.ServiceName) ??
    UNKNOWN
  );
}

/** Why a host in a subnet cannot use an AWS service through a VPC endpoint: empty if there is none, undefined if it can or may. */
export function whyNoEndpoint(catalog: Catalog, host: Host, subnet: Subnet, service: string): string | undefined {
  if (!subnet.vpc) return undefined;
  const index = catalog.once('vpc endpoints', '', () =>
    groupBy(
      catalog.ofType(TYPE.vpcEndpoint),
      (endpoint) =>
        `${textOf(endpoint.properties.VpcId) ?? resourceOf(endpoint.properties.VpcId, TYPE.vpc)?.id ?? UNKNOWN} ${serviceOf(endpoint)}`,
    ),
  );
  const vpc = subnet.vpc.id;
  if ([`${vpc} ${UNKNOWN}`, `${UNKNOWN} ${service}`].some((key) => index.has(key))) return undefined;
  const obstacles = (index.get(`${vpc} ${service}`) ?? []).map((endpoint) =>
    whyUnusable(catalog, host, subnet, endpoint),
  );
  return obstacles.includes(undefined) ? undefined : (obstacles[0] ?? '');
}

function whyUnusable(catalog: Catalog, host: Host, subnet: Subnet, endpoint: Resource): string | undefined {
  const { VpcEndpointType, RouteTableIds, PrivateDnsEnabled } = endpoint.properties;
  const type = textOf(VpcEndpointType, 'Gateway');
  if (type === 'Gateway') {
    const isRouted = listOf(RouteTableIds).some(
      (table) => !(table instanceof Reference) || keyOf(table) === routeTableKey(catalog, subnet),
    );
    return isRouted ? undefined : `${endpoint.id} is not in the subnet's route table`;
  }
  if (type === undefined) return undefined;
  // A hosted zone of the user's own can stand in for private DNS.
  if (booleanOf(PrivateDnsEnabled, false) === false && catalog.ofType('AWS::Route53::HostedZone').length === 0) {
    return `${endpoint.id} has private DNS off`;
  }
  return whyBlocked(catalog, { ...host, subnets: [subnet] }, hostOf(catalog, endpoint)!, tcp(HTTPS_PORT));
}
