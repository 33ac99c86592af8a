// The other Services and Ingresses that lead to a declared Service's pods.
import { Declarations } from './declarations';
import { secondEndpoint } from './targets';
import { listSome } from '../../../core/text';
import { defined, groupBy, unique } from '../../collections';
import { isControllerBalancer } from '../../controllers/balancer';
import { identityOf } from '../../model/data';
import { Gateway, Ingress, Service } from '../../model/kubernetes';
import { portKey } from '../../model/traffic';
import { isSet } from '../../model/value';
import { ListenerEndpoint } from '../../reach/endpoints';
import { Violation } from '../../rule';

/** @param restricted the listeners of Services whose constructs have an access other than the whole internet */
export function* aroundServices(
  restricted: readonly ListenerEndpoint[],
  endpoints: readonly ListenerEndpoint[],
  declarations: Declarations,
): Iterable<Violation> {
  if (restricted.length === 0) return;
  const ways = endpoints.flatMap((endpoint) => destinationsOf(endpoint).map((key) => ({ key, endpoint })));
  const byKey = groupBy(ways, ({ key }) => key);
  for (const endpoint of restricted) {
    const sharing = destinationsOf(endpoint).flatMap((key) => byKey.get(key)!.map((way) => way.endpoint));
    for (const other of unique(sharing).filter(({ subject }) => subject !== endpoint.subject)) {
      yield* secondEndpoint(endpoint, other, listSome(endpoint.targets), declarations.namedFor(endpoint));
    }
  }
}

/** Keys that are equal for two listeners which surely reach the same pods. */
function destinationsOf({ balancer, listener }: ListenerEndpoint): string[] {
  if (!isControllerBalancer(balancer)) return [];
  const { object } = balancer;
  const place = [object.delivery?.cluster.key ?? null, object.namespace.written ?? 'default'];
  return namesBehind(object, portKey(listener.port)).map((name) => `${identityOf(place)} ${name}`);
}

function namesBehind(object: Service | Ingress | Gateway, port: string): string[] {
  if (object.kind === 'Gateway') return [];
  if (object.kind === 'Ingress') return object.backends.map(({ written }) => `service ${identityOf(written)}`);
  const { name, selector, ports } = object;
  const served = ports.find((each) => portKey(each.port) === port);
  const podPort = served && (isSet(served.targetPort) ? served.targetPort : served.port).written;
  const pods = selector.keys.length > 0 ? `pods ${identityOf(selector.written)} ${identityOf(podPort)}` : undefined;
  return defined([`service ${identityOf(name.written)}`, pods]);
}
