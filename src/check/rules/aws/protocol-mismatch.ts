import { listenerViolations, Problem } from './violations';
import { LOAD_BALANCER_NAMES, LoadBalancerType } from '../../../core/load-balancing';
import { Listener, listenerLabel, LoadBalancer } from '../../model/aws/load-balancers';
import { isAbsent, isOpaque } from '../../model/values';
import { Rule } from '../rule';

const WEB = ['HTTP', 'HTTPS'];
const STREAM = ['TCP', 'SSL'];

/** For each protocol of a listener, those that it can forward to. Where none is listed, the pairs are not checked. */
const FORWARDS_TO: Record<LoadBalancerType, Record<string, readonly string[] | undefined>> = {
  application: { HTTP: WEB, HTTPS: WEB },
  network: {
    TCP: ['TCP', 'TCP_UDP', 'TCP_QUIC'],
    TLS: ['TCP', 'TLS'],
    UDP: ['UDP', 'TCP_UDP'],
    TCP_UDP: ['TCP_UDP'],
    QUIC: [],
    TCP_QUIC: [],
  },
  classic: { HTTP: WEB, HTTPS: WEB, TCP: STREAM, SSL: STREAM },
};

export const protocolMismatch: Rule = {
  id: 'protocol-mismatch',
  group: 'Will not deploy',
  severity: 'error',
  summary: "A listener's protocol does not fit its load balancer or its targets.",
  explanation:
    'A load balancer with no `Type` is an Application Load Balancer, and speaks only HTTP and HTTPS. A `TCP` listener cannot forward to ' +
    'a `TLS` target group, since it passes TLS through untouched. Only a `TCP` listener can forward to an Application Load Balancer. ' +
    'On a Classic Load Balancer, `TCP` and `SSL` pair with each other, as do `HTTP` and `HTTPS`.',
  remedy: 'Use one of the protocols that the finding lists.',
  check: ({ aws }) => listenerViolations(aws.loadBalancers, problems),
};

function* problems(listener: Listener, { type, resource, imported }: LoadBalancer): Iterable<Problem> {
  const { protocol, backends } = listener;
  if (!protocol) return;
  const label = listenerLabel(listener);
  const allowed = FORWARDS_TO[type][protocol];
  if (!allowed) {
    if (imported || isOpaque(resource.properties.Type)) return;
    const byDefault =
      type === 'application' && isAbsent(resource.properties.Type) ? ', which a load balancer with no Type is' : '';
    yield [
      `No ${LOAD_BALANCER_NAMES[type]}${byDefault && `${byDefault},`} can have ${label}.`,
      `Use one of ${Object.keys(FORWARDS_TO[type]).join(', ')}.`,
    ];
    return;
  }
  for (const backend of backends) {
    const name = type === 'classic' ? 'its instances' : backend.name;
    if (backend.targetType === 'lambda' && type === 'network') {
      yield [`${label} forwards to the function target group ${name}.`, 'Use an Application Load Balancer.'];
    } else if (backend.targetType === 'alb' && protocol !== 'TCP') {
      yield [`${label} forwards to the Application Load Balancer in ${name}.`, 'Use a TCP listener.'];
    } else if (backend.protocol && allowed.length > 0 && !allowed.includes(backend.protocol)) {
      yield [
        `${label} forwards to ${name} with the protocol ${backend.protocol}.`,
        `Use ${allowed.slice(0, 2).join(' or ')} towards the targets.`,
      ];
    }
  }
}
