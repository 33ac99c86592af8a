import { Path, doubtHop, unseenSubnet } from './path';
import { EVERYBODY, PeerSet, perhaps, unite } from './peer-set';
import { peerSetOf } from './peers';
import { AddressSet, PRIVATE_SPACE } from '../../core/addresses';
import { groupBy, memoize } from '../collections';
import { ElasticIp, Route, RouteTable, RouteTarget, Subnet } from '../model/network';

/** The addresses whose longest matching route leads to one of these targets. */
function routedTo(routes: readonly Route[], targets: readonly RouteTarget[]): PeerSet {
  const leadsThere = ({ target }: Route) => targets.includes(target);
  const isCertain = ({ doubt }: Route) => !doubt;
  const rangeOf = (some: Route[]) => AddressSet.of(some.flatMap(({ destination }) => destination.value ?? []));

  const known = routes.filter(({ destination }) => destination.value);
  const byLength = groupBy(known, ({ destination }) => destination.value!.prefixLength);
  let sure = AddressSet.EMPTY;
  let possible = AddressSet.EMPTY;
  // Each longer prefix overrides the shorter ones.
  for (const [, level] of [...byLength].sort(([a], [b]) => a - b)) {
    const there = level.filter(leadsThere);
    const elsewhere = level.filter((route) => !leadsThere(route));
    sure = sure.subtract(rangeOf(elsewhere)).union(rangeOf(there.filter(isCertain)));
    possible = possible.subtract(rangeOf(elsewhere.filter(isCertain))).union(rangeOf(there));
  }
  const doubts = sure.contains(possible) ? [] : routes.flatMap(({ doubt }) => doubt ?? []);

  // A route to elsewhere whose destination is unknown is taken to be for a private network, and takes nothing away.
  const others = routes
    .filter((route) => route.destination.unknown && leadsThere(route))
    .map(({ prefixList, destination, doubt }) =>
      prefixList ? perhaps(peerSetOf([prefixList]), doubt) : perhaps(EVERYBODY, destination.unknown),
    );
  return { ...unite([{ sure, possible, named: [], doubts }, ...others]), named: [] };
}

const routedToInternet = memoize(({ routes, mayHaveIngressRouting }: RouteTable) => {
  const detours: RouteTarget[] = mayHaveIngressRouting ? ['appliance', 'unknown'] : ['unknown'];
  const hasDetour = routes.some(({ target }) => detours.includes(target));
  return {
    directly: routedTo(routes, ['internet-gateway']),
    indirectly: hasDetour ? routedTo(routes, ['internet-gateway', ...detours]) : undefined,
  };
});

/** The clients on the internet to which a subnet sends its replies through an internet gateway. */
export function internetRoute(subnet: Subnet): Path {
  const { routeTable } = subnet;
  if (routeTable.state === 'unseen') return unseenSubnet(routeTable.cause);
  if (routeTable.state === 'unsettled') return doubtHop(routeTable.cause);

  const { directly, indirectly } = routedToInternet(routeTable.value);
  const direct: Path = { kind: 'route', subnet, passes: directly };
  if (!indirectly) return direct;
  return {
    any: [
      direct,
      { kind: 'route', subnet, passes: indirectly, assumption: { kind: 'indirect-route', subnet: subnet.name } },
    ],
  };
}

const leadsToOtherNetworks = memoize(
  ({ routes, mayGetPropagatedRoutes }: RouteTable) =>
    mayGetPropagatedRoutes || routes.some(({ target }) => ['network', 'appliance', 'unknown'].includes(target)),
);

/** Whether the subnet may be joined to another network, by peering, a transit gateway or a VPN. */
export function mayBeJoined({ routeTable }: Subnet): boolean {
  return routeTable.state !== 'known' || leadsToOtherNetworks(routeTable.value);
}

/** How a host in a subnet reaches public addresses. */
type InternetAccess =
  | { readonly kind: 'none' | 'internet-gateway' | 'unknown' }
  /** `address` is absent if it is not in the input. */
  | { readonly kind: 'nat-gateway'; readonly address?: ElasticIp };

export function internetAccessOf({ routeTable }: Subnet): InternetAccess {
  return routeTable.state === 'known' ? accessThrough(routeTable.value) : { kind: 'unknown' };
}

const accessThrough = memoize(({ routes, mayGetPropagatedRoutes }: RouteTable): InternetAccess => {
  if (mayGetPropagatedRoutes) return { kind: 'unknown' };
  const outward = routes.filter(
    ({ destination: { value } }) => !value || !PRIVATE_SPACE.contains(AddressSet.of([value])),
  );
  if (outward.length === 0) return { kind: 'none' };

  const defaultRoute = outward.find(({ destination: { value } }) => value?.family === 4 && value.prefixLength === 0);
  if (!defaultRoute || outward.some(({ doubt }) => doubt)) return { kind: 'unknown' };
  if (defaultRoute.target === 'nat-gateway') return { kind: 'nat-gateway', address: defaultRoute.natAddress };
  return { kind: defaultRoute.target === 'internet-gateway' ? 'internet-gateway' : 'unknown' };
});
