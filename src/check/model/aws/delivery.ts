import { Admission, intersect, isNobody } from './admission';
import { Catalog } from './catalog';
import { groupsGate, whyBlocked, whyCannotSend } from './flows';
import { OPEN, through } from './gate';
import { Listener, LoadBalancer, transportsOf } from './load-balancers';
import { listenerPaths, mayAdmitGroups } from './paths';
import { groupsLabel } from './security-groups';
import { zonesOf } from './subnets';
import { Backend, Target } from './target-groups';
import { tcp, trafficLabel } from './traffic';

/** Why a listener surely cannot pass its clients on to a target, as a clause. */
export function whyUndelivered(
  catalog: Catalog,
  balancer: LoadBalancer,
  listener: Listener,
  backend: Backend,
  target: Target,
): string | undefined {
  const { host, port } = target;
  // The addresses that a subnet's hosts get for IPv6 are not known before deployment.
  if (!host || backend.family === 6 || backend.preservesClients === undefined) return undefined;
  const traffic = { transport: transportsOf(backend.protocol)[0], port };
  if (!backend.preservesClients) return whyBlocked(catalog, balancer, host, traffic);

  const unsent = whyCannotSend(catalog, balancer, host, traffic);
  const admitted = through(groupsGate(catalog, host, 'ingress', traffic));
  if (unsent || mayAdmitGroups(admitted, balancer)) return unsent;
  const clients = clientsOf(catalog, balancer, listener);
  // IPv6 clients of an IPv4 target arrive from the load balancer's own addresses.
  if (!clients.possible.only(6).isEmpty && !whyBlocked(catalog, balancer, host, traffic)) return undefined;
  if (isNobody(clients) || !isNobody(intersect(clients, admitted))) return undefined;
  return `it sees each client's own address, and no inbound rule of ${groupsLabel(host.groups)} admits any of them on ${trafficLabel(traffic)}`;
}

/** Who the load balancer itself lets by, on the side that it faces. */
function clientsOf(catalog: Catalog, balancer: LoadBalancer, listener: Listener): Admission {
  return catalog.once('clients', listener.resource.id, () => {
    const { outer, inner } = listenerPaths(catalog, balancer, listener, () => OPEN);
    return through(balancer.internetFacing ? outer : { any: [outer, inner] });
  });
}

/** Why health checks surely cannot reach a target. They come from the load balancer's own addresses. */
export function whyUnchecked(
  catalog: Catalog,
  balancer: LoadBalancer,
  { health, family }: Backend,
  { host, port }: Target,
): string | undefined {
  return host && health && family !== 6 ? whyBlocked(catalog, balancer, host, tcp(health.port ?? port)) : undefined;
}

/** The zones of a target that its load balancer is not in. It sends nothing there. */
export function zonesNotServed(
  balancer: LoadBalancer,
  { host }: Target,
): { zones: string[]; all: boolean } | undefined {
  const own = balancer.subnets.length;
  const zones =
    host && own > 0 && balancer.type !== 'classic' ? zonesOf([...balancer.subnets, ...host.subnets]) : undefined;
  const missed = zones?.slice(own).filter((zone) => !zones.slice(0, own).includes(zone)) ?? [];
  return missed.length > 0 ? { zones: [...new Set(missed)], all: missed.length === host!.subnets.length } : undefined;
}
