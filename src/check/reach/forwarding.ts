// From a load balancer on to its targets.
import { whyBlocked, whyCannotSend } from './connections';
import { listenerPaths } from './load-balancer-paths';
import { through } from './path';
import { intersect, isNobody, PeerSet } from './peer-set';
import { groupsAdmit } from './security-groups';
import { mayAdmitGroupsOf } from './targets';
import { Blockage } from './walk';
import { cached, unique } from '../collections';
import { Listener, LoadBalancer, Target, TargetGroup, trafficTo } from '../model/load-balancer';
import { zonesOf } from '../model/network';
import { tcp } from '../model/traffic';

/** Why a listener surely cannot pass its clients on to a target. */
export function whyNotForwarded(
  balancer: LoadBalancer,
  listener: Listener,
  group: TargetGroup,
  target: Target,
): Blockage | undefined {
  const { host } = target;
  // The addresses that a subnet's hosts get for IPv6 are not known before deployment.
  if (!host || group.family.value === 6 || group.preservesClients.unknown) return undefined;
  const traffic = trafficTo(target, group);
  if (!group.preservesClients.value) return whyBlocked(balancer, host, traffic);

  const unsent = whyCannotSend(balancer, host, traffic);
  if (unsent) return unsent;

  // The target sees each client's own address, so its groups must admit the clients or name the load balancer's group.
  const admitted = groupsAdmit(host.securityGroups, 'ingress', traffic);
  if (host.securityGroups.length === 0 || mayAdmitGroupsOf(balancer, admitted)) return undefined;
  const clients = clientsOf(balancer, listener);
  // IPv6 clients of an IPv4 target arrive from the load balancer's own addresses.
  if (!clients.possible.only(6).isEmpty && !whyBlocked(balancer, host, traffic)) return undefined;
  if (isNobody(clients) || !isNobody(intersect(clients, admitted))) return undefined;
  return [{ kind: 'clients-refused', groups: host.securityGroups, traffic }];
}

const knownClients = new WeakMap<Listener, PeerSet>();

/** Who the load balancer itself lets by, on the side that it faces. */
function clientsOf(balancer: LoadBalancer, listener: Listener): PeerSet {
  return cached(knownClients, listener, () => {
    const { fromInternet, fromInside } = listenerPaths(balancer, { ...listener, targetGroups: [] });
    return through(balancer.internetFacing.value ? fromInternet : { any: [fromInternet, fromInside] });
  });
}

/** Why health checks surely cannot reach a target. They come from the load balancer's own addresses. */
export function whyNotChecked(
  balancer: LoadBalancer,
  { healthCheck, family }: TargetGroup,
  { host, port }: Target,
): Blockage | undefined {
  if (!host || !healthCheck || family.value === 6) return undefined;
  return whyBlocked(balancer, host, tcp(healthCheck.port ?? port));
}

/** The zones of a target in which its load balancer has no subnet, and so sends nothing. */
export function zonesNotServed(
  { type, subnets }: LoadBalancer,
  { host }: Target,
): { zones: string[]; areAll: boolean } | undefined {
  if (!host || subnets.length === 0 || type === 'classic') return undefined;
  const zones = zonesOf([...subnets, ...host.subnets]) ?? [];
  const served = zones.slice(0, subnets.length);
  const missed = zones.slice(subnets.length).filter((zone) => !served.includes(zone));
  return missed.length > 0 ? { zones: unique(missed), areAll: missed.length === host.subnets.length } : undefined;
}
