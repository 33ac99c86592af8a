import { Admission, EVERYBODY, NOBODY, perhaps, unite } from './admission';
import { Catalog, groupBy, keyOf, labelOf } from './catalog';
import { assumed, Gate, step, unseenSubnet } from './gate';
import { cidrOf, prefixListAdmission } from './ranges';
import { associationOf, Subnet } from './subnets';
import { TYPE } from './types';
import { AddressSet, Cidr, PRIVATE_SPACE } from '../../../core/addresses';
import { Resource } from '../../read/inputs';
import { isAbsent, Maybe, resourceOf, textOf, whyUnknown } from '../values';

/** Where a route leads. A `link` joins another private network; an `appliance` is a firewall or an instance. */
type Hop = 'internet' | 'nat' | 'egress-only' | 'link' | 'appliance' | 'unknown';

interface Route {
  readonly resource: Resource;
  /** Absent for a prefix list, or if unknown. */
  readonly destination?: Cidr;
  readonly hop: Hop;
  readonly doubt?: string;
}

/** A subnet's routes, or why they are not known. */
type RouteTable =
  | { readonly key: string; readonly routes: readonly Route[] }
  | { readonly missing: string; readonly conditional?: boolean };

function hopOf({ properties }: Resource): Hop {
  const { GatewayId, NatGatewayId, EgressOnlyInternetGatewayId, VpcEndpointId, NetworkInterfaceId, InstanceId } =
    properties;
  const targets = Object.entries(properties).filter(
    ([name, value]) => !/^(Destination|RouteTableId)/.test(name) && !isAbsent(value),
  );
  if (targets.length !== 1) return 'unknown';
  if (resourceOf(GatewayId, 'AWS::EC2::InternetGateway') || textOf(GatewayId)?.startsWith('igw-')) return 'internet';
  if (resourceOf(GatewayId, 'AWS::EC2::VPNGateway') || textOf(GatewayId)?.startsWith('vgw-')) return 'link';
  if (GatewayId) return 'unknown';
  if (NatGatewayId) return 'nat';
  if (EgressOnlyInternetGatewayId) return 'egress-only';
  return (VpcEndpointId ?? NetworkInterfaceId ?? InstanceId) ? 'appliance' : 'link';
}

function routeTableOf(catalog: Catalog, subnet: Subnet): RouteTable {
  const table = associationOf(catalog, subnet, 'RouteTable');
  if (!table) {
    // A new VPC's main table has only the local route, and a template cannot name it.
    const isSettled =
      subnet.vpc && !catalog.strayLinkTo(subnet.resource!, 'AWS::EC2::SubnetRouteTableAssociation', 'SubnetId');
    return isSettled
      ? { key: '', routes: [] }
      : { missing: `the routes of subnet ${subnet.name} are not in the input` };
  }
  if (table.doubt) return { missing: table.doubt, conditional: true };
  const holder = resourceOf(table.value, 'AWS::EC2::RouteTable');
  if (!holder) return { missing: `route table ${labelOf(table.value)} is not in the input` };
  const key = keyOf(table.value);
  return catalog.once('route table', key, () => {
    const routes = catalog.linksTo(table.value, TYPE.route, 'RouteTableId').map(({ resource, doubt }) => ({
      resource,
      doubt,
      hop: hopOf(resource),
      destination: cidrOf(destinationOf(resource)),
    }));
    const stray =
      !routes.some(({ destination }) => destination?.prefixLength === 0) &&
      catalog.strayLinkTo(holder, TYPE.route, 'RouteTableId');
    return stray ? { missing: `${stray.id} may add routes to ${holder.id}` } : { key, routes };
  });
}

function destinationOf({ properties }: Resource): Maybe {
  return properties.DestinationCidrBlock ?? properties.DestinationIpv6CidrBlock;
}

export function routeTableKey(catalog: Catalog, subnet: Subnet): string | undefined {
  const table = routeTableOf(catalog, subnet);
  return 'key' in table ? table.key : undefined;
}

/** The addresses whose longest matching route leads to one of these hops. */
function routedTo(catalog: Catalog, routes: readonly Route[], hops: readonly Hop[]): Admission {
  const leads = ({ hop }: Route) => hops.includes(hop);
  const rangeOf = (some: Route[]) => AddressSet.of(some.map(({ destination }) => destination!));
  let [sure, possible] = [AddressSet.EMPTY, AddressSet.EMPTY];
  const byLength = groupBy(
    routes.filter(({ destination }) => destination),
    ({ destination }) => String(destination!.prefixLength),
  );
  for (const [, level] of [...byLength].sort(([a], [b]) => Number(a) - Number(b))) {
    sure = sure
      .subtract(rangeOf(level.filter((route) => !leads(route))))
      .union(rangeOf(level.filter((route) => leads(route) && !route.doubt)));
    possible = possible
      .subtract(rangeOf(level.filter((route) => !leads(route) && !route.doubt)))
      .union(rangeOf(level.filter(leads)));
  }
  // A route to elsewhere with an unknown destination is taken to be for a private network.
  const vague = routes
    .filter((route) => !route.destination && leads(route))
    .map(({ resource, doubt }) => {
      const list = resource.properties.DestinationPrefixListId;
      return list
        ? perhaps(prefixListAdmission(catalog, list), doubt)
        : perhaps(EVERYBODY, whyUnknown(destinationOf(resource)));
    });
  const doubts = sure.contains(possible) ? [] : routes.flatMap(({ doubt }) => doubt ?? []);
  return { ...unite([{ sure, possible, named: [], doubts }, ...vague]), named: [] };
}

/** The clients on the internet to which a subnet sends its replies through an internet gateway. */
export function internetRoute(catalog: Catalog, subnet: Subnet): Gate {
  const table = routeTableOf(catalog, subnet);
  if ('missing' in table) {
    return table.conditional ? step(perhaps(EVERYBODY, table.missing), undefined) : unseenSubnet(table.missing);
  }
  const [direct, indirect] = catalog.once('internet route', table.key, () => {
    // Only a gateway's own route table can steer inbound traffic through a firewall.
    const steered: Hop[] =
      catalog.ofType('AWS::EC2::GatewayRouteTableAssociation').length > 0 ? ['appliance', 'unknown'] : ['unknown'];
    const mayLead = table.routes.some(({ hop }) => steered.includes(hop));
    return [
      routedTo(catalog, table.routes, ['internet']),
      mayLead ? routedTo(catalog, table.routes, ['internet', ...steered]) : NOBODY,
    ];
  });
  const route: Gate = {
    admission: direct,
    describe: (passed, who) =>
      `subnet ${subnet.name} has ${passed ? 'a' : 'no'} route to ${who} through an internet gateway`,
  };
  return indirect === NOBODY
    ? route
    : { any: [route, assumed(`subnet ${subnet.name} routes through a firewall or an unknown gateway`, indirect)] };
}

/** Whether the subnet may be joined to another network, by peering, a transit gateway or a VPN. */
export function mayBeLinked(catalog: Catalog, subnet: Subnet): boolean {
  const table = routeTableOf(catalog, subnet);
  return (
    'missing' in table ||
    catalog.ofType('AWS::EC2::VPNGatewayRoutePropagation').length > 0 ||
    catalog.once('linked', table.key, () =>
      table.routes.some(({ hop }) => ['link', 'appliance', 'unknown'].includes(hop)),
    )
  );
}

/** How something in a subnet reaches public addresses. */
export type WayOut =
  | { readonly kind: 'none' | 'internet-gateway' | 'unknown' }
  /** `address` is the NAT gateway's Elastic IP, if that is in the input. */
  | { readonly kind: 'nat'; readonly address?: Resource };

export function wayOut(catalog: Catalog, subnet: Subnet): WayOut {
  const table = routeTableOf(catalog, subnet);
  if ('missing' in table || catalog.ofType('AWS::EC2::VPNGatewayRoutePropagation').length > 0) {
    return { kind: 'unknown' };
  }
  return catalog.once('way out', table.key, () => {
    const outward = table.routes.filter(
      ({ destination }) => !destination || !PRIVATE_SPACE.contains(AddressSet.of([destination])),
    );
    if (outward.length === 0) return { kind: 'none' };
    const main = outward.find(({ destination }) => destination?.family === 4 && destination.prefixLength === 0);
    if (!main || outward.some(({ doubt }) => doubt)) return { kind: 'unknown' };
    if (main.hop !== 'nat') return { kind: main.hop === 'internet' ? 'internet-gateway' : 'unknown' };
    const gateway = resourceOf(main.resource.properties.NatGatewayId, 'AWS::EC2::NatGateway');
    return { kind: 'nat', address: resourceOf(gateway?.properties.AllocationId, TYPE.elasticIp) };
  });
}
