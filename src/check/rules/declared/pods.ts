// The other Services, Ingresses and load balancers that lead to a declared endpoint's pods.
import { Declarations } from './declarations';
import { secondEndpoint } from './second-endpoint';
import { Analysis } from '../../analysis';
import { groupBy, unique } from '../../collections';
import { isControllerBalancer } from '../../controllers/balancer';
import { identityOf, nameOf, Written } from '../../model/data';
import { KubernetesObject, objectsOf, Service, TargetGroupBinding } from '../../model/kubernetes';
import { TargetGroup } from '../../model/load-balancer';
import { portKey } from '../../model/traffic';
import { isSet } from '../../model/value';
import { ListenerEndpoint } from '../../reach/endpoints';
import { Violation } from '../../rule';

/** Some pods that a listener reaches. */
interface Destination {
  readonly endpoint: ListenerEndpoint;
  readonly name: string;
  /** What the pods have in common. Two destinations share pods if one has all the marks of the other. */
  readonly marks: readonly string[];
}

/** @param restricted the listeners whose constructs have an access other than the whole internet */
export function* otherWaysToPods(
  restricted: readonly ListenerEndpoint[],
  { endpoints, kubernetesObjects }: Analysis,
  declarations: Declarations,
): Iterable<Violation> {
  if (restricted.length === 0) return;
  const bindings = groupBy(objectsOf(kubernetesObjects, 'TargetGroupBinding'), boundGroupOf);
  const destinations = endpoints.flatMap((endpoint) => (endpoint.listener ? destinationsOf(endpoint, bindings) : []));
  const held = new Set(restricted);
  for (const [own, other] of sharingPods(destinations)) {
    if (!held.has(own.endpoint) || own.endpoint.subject === other.endpoint.subject) continue;
    yield* secondEndpoint(own.endpoint, other.endpoint, own.name, declarations.namedFor(own.endpoint));
  }
}

function boundGroupOf({ targetGroupArn: { written }, aws }: TargetGroupBinding): TargetGroup | undefined {
  return written ? aws.targetGroup(written) : undefined;
}

/** Each pair in both orders. */
function* sharingPods(destinations: readonly Destination[]): Iterable<[Destination, Destination]> {
  const marked = destinations.flatMap((destination) => destination.marks.map((mark) => ({ mark, destination })));
  const byMark = groupBy(marked, ({ mark }) => mark);
  for (const wide of destinations) {
    const [rarest] = wide.marks.map((mark) => byMark.get(mark)!).sort((a, b) => a.length - b.length);
    for (const { destination: narrow } of rarest) {
      if (!wide.marks.every((mark) => narrow.marks.includes(mark))) continue;
      yield [wide, narrow];
      yield [narrow, wide];
    }
  }
}

function destinationsOf(
  endpoint: ListenerEndpoint,
  bindings: ReadonlyMap<TargetGroup | undefined, readonly TargetGroupBinding[]>,
): Destination[] {
  const { balancer, listener } = endpoint;
  const toService = (object: KubernetesObject, name: Written, port?: Written): Destination => ({
    endpoint,
    name: `Service ${nameOf(name)}`,
    marks: [markIn(object, 'service', name, port)],
  });
  if (!isControllerBalancer(balancer)) {
    const bound = listener.targetGroups.flatMap((group) => bindings.get(group) ?? []);
    return bound.map((binding) => toService(binding, binding.serviceName.written, binding.servicePort.written));
  }

  const { object } = balancer;
  if (object.kind === 'Gateway') return [];
  // The port of an Ingress's backend is not read, so it is matched only with a Service that offers all its ports.
  if (object.kind === 'Ingress') {
    return unique(object.backends.map(({ written }) => written)).map((name) => toService(object, name));
  }
  const { written: name } = object.name;
  return [toService(object, name), toService(object, name, listener.port.written), ...selectedBy(object, endpoint)];
}

function selectedBy(service: Service, endpoint: ListenerEndpoint): Destination[] {
  const { selector, ports } = service;
  const served = ports.find(({ port }) => portKey(port) === portKey(endpoint.listener.port));
  if (!served || selector.keys.length === 0) return [];
  const podPort = (isSet(served.targetPort) ? served.targetPort : served.port).written;
  const marks = selector.keys.map((key) => markIn(service, 'label', key, selector.get(key).written, podPort));
  return [{ endpoint, marks, name: endpoint.targets.join() }];
}

/** Names and labels hold within one namespace of one cluster. */
function markIn({ delivery, namespace }: KubernetesObject, ...parts: Written[]): string {
  return identityOf([delivery?.cluster.key, namespace.written ?? 'default', ...parts].map((part) => part ?? null));
}
