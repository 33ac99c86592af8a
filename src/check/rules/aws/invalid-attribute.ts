import { listenerViolations, Problem, violationsOf } from './violations';
import { IDLE_TIMEOUT } from '../../../core/load-balancing';
import { ATTRIBUTE, attributeOf, hasAttribute } from '../../model/aws/attributes';
import { Listener, listenerLabel, LoadBalancer } from '../../model/aws/load-balancers';
import { isHttp, TargetGroup, targetGroupsOf } from '../../model/aws/target-groups';
import { at, booleanOf, textOf } from '../../model/values';
import { Rule } from '../rule';

const ON_THE_LISTENER = `Set ${ATTRIBUTE.tcpIdleTimeout} in the ListenerAttributes of a TCP listener.`;

export const invalidAttribute: Rule = {
  id: 'invalid-attribute',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'An attribute is set where it does not exist, or cannot be changed.',
  explanation:
    `A Network Load Balancer's idle timeout is the attribute \`${ATTRIBUTE.tcpIdleTimeout}\` of each TCP listener; that of a TLS listener ` +
    `is fixed at ${IDLE_TIMEOUT.network.default} seconds. Client addresses are always preserved for UDP and for an Application Load Balancer ` +
    `as a target. Whether \`${ATTRIBUTE.denyIpv6}\` may be set without IPv6 is unconfirmed, and a warning.`,
  remedy: 'Remove the attribute, or move it to where the finding says.',
  *check({ aws: { catalog, loadBalancers } }) {
    for (const balancer of loadBalancers) yield* violationsOf(balancer.resource, balancerProblems(balancer));
    yield* listenerViolations(loadBalancers, listenerProblems);
    for (const group of targetGroupsOf(catalog)) yield* violationsOf(group.resource, groupProblems(group));
  },
};

function* balancerProblems({ resource: { properties }, addressType }: LoadBalancer): Iterable<Problem> {
  const has = (key: string) => hasAttribute(properties.LoadBalancerAttributes, key);
  if (has(ATTRIBUTE.tcpIdleTimeout)) {
    yield [`It sets ${ATTRIBUTE.tcpIdleTimeout}, which belongs to a listener.`, ON_THE_LISTENER];
  }
  for (const key of properties.Type === 'network'
    ? [ATTRIBUTE.idleTimeout, ATTRIBUTE.clientKeepAlive].filter(has)
    : []) {
    yield [`It sets ${key}, which only an Application Load Balancer has.`, ON_THE_LISTENER];
  }
  if (has(ATTRIBUTE.denyIpv6) && textOf(addressType, 'ipv4') === 'ipv4') {
    yield [`It sets ${ATTRIBUTE.denyIpv6} and has no IPv6, which AWS may refuse.`, 'Remove the attribute.', 'warning'];
  }
}

function* listenerProblems(listener: Listener): Iterable<Problem> {
  const { protocol, fields } = listener;
  if (
    protocol &&
    !protocol.startsWith('TCP') &&
    hasAttribute(at(fields, 'ListenerAttributes'), ATTRIBUTE.tcpIdleTimeout)
  ) {
    yield [
      `${listenerLabel(listener)} sets ${ATTRIBUTE.tcpIdleTimeout}, which only a TCP listener has.`,
      'Remove it, and have clients send keepalives.',
    ];
  }
}

function* groupProblems({ resource: { properties }, protocol, targetType }: TargetGroup): Iterable<Problem> {
  const attributes = properties.TargetGroupAttributes;
  if (isHttp(protocol)) {
    for (const key of [ATTRIBUTE.preserveClients, ATTRIBUTE.proxyProtocol].filter((each) =>
      hasAttribute(attributes, each),
    )) {
      yield [
        `It sets ${key}, which an ${protocol} target group does not have.`,
        "Remove it; targets get the client's address in X-Forwarded-For.",
      ];
    }
  } else if (
    booleanOf(attributeOf(attributes, ATTRIBUTE.preserveClients)) === false &&
    (targetType === 'alb' || /UDP|QUIC/.test(protocol ?? ''))
  ) {
    yield [
      `It turns ${ATTRIBUTE.preserveClients} off, which is always on for ${targetType === 'alb' ? 'this type of target' : protocol}.`,
      'Remove it.',
    ];
  }
}
