import { TemplateRule } from './rule';
import { IDLE_TIMEOUT } from '../../../../core/load-balancing';
import { isHttp } from '../../../model/load-balancer';
import { Problem } from '../../../rule';
import { listenerViolations, violationsOf } from '../../../violations';
import { listenerName } from '../../../wording/phrases';
import { ATTRIBUTE, attributeIn, hasAttribute } from '../adapters/attributes';
import { TemplateListener, TemplateLoadBalancer } from '../adapters/load-balancers';
import { TemplateTargetGroup } from '../adapters/target-groups';

const ON_THE_LISTENER = `Set ${ATTRIBUTE.tcpIdleTimeout} in the ListenerAttributes of a TCP listener.`;

export const invalidAttribute: TemplateRule = {
  id: 'invalid-attribute',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'An attribute is set where it does not exist, or cannot be changed.',
  explanation:
    `A Network Load Balancer's idle timeout is the attribute \`${ATTRIBUTE.tcpIdleTimeout}\` of each TCP listener; that of a TLS listener ` +
    `is fixed at ${IDLE_TIMEOUT.network.default} seconds. Client addresses are always preserved for UDP and for an Application Load Balancer ` +
    `as a target. Whether \`${ATTRIBUTE.denyIpv6}\` may be set without IPv6 is unconfirmed, and a warning.`,
  remedy: 'Remove the attribute, or move it to where the finding says.',
  *check({ loadBalancers, targetGroups }) {
    for (const balancer of loadBalancers) yield* violationsOf(balancer.subject, balancerProblems(balancer));
    yield* listenerViolations(loadBalancers, listenerProblems);
    for (const group of targetGroups) yield* violationsOf(group.subject, groupProblems(group));
  },
};

function* balancerProblems({ subject, addressType }: TemplateLoadBalancer): Iterable<Problem> {
  const { tcpIdleTimeout, idleTimeout, clientKeepAlive, denyIpv6 } = ATTRIBUTE;
  const has = (attribute: string) => hasAttribute(subject.at('LoadBalancerAttributes'), attribute);
  if (has(tcpIdleTimeout)) {
    yield {
      key: [tcpIdleTimeout],
      message: `It sets ${tcpIdleTimeout}, which belongs to a listener.`,
      fix: ON_THE_LISTENER,
    };
  }
  for (const attribute of subject.properties.Type === 'network' ? [idleTimeout, clientKeepAlive].filter(has) : []) {
    yield {
      key: [attribute],
      message: `It sets ${attribute}, which only an Application Load Balancer has.`,
      fix: ON_THE_LISTENER,
    };
  }
  if (has(denyIpv6) && addressType.value === 'ipv4') {
    yield {
      key: [denyIpv6],
      message: `It sets ${denyIpv6} and has no IPv6, which AWS may refuse.`,
      fix: 'Remove the attribute.',
      severity: 'warning',
    };
  }
}

function* listenerProblems(listener: TemplateListener): Iterable<Problem> {
  const { tcpIdleTimeout } = ATTRIBUTE;
  const protocol = listener.protocol.value;
  if (
    protocol &&
    !protocol.startsWith('TCP') &&
    hasAttribute(listener.fields.at('ListenerAttributes'), tcpIdleTimeout)
  ) {
    yield {
      key: [tcpIdleTimeout],
      message: `${listenerName(listener)} sets ${tcpIdleTimeout}, which only a TCP listener has.`,
      fix: 'Remove it, and have clients send keepalives.',
    };
  }
}

function* groupProblems(group: TemplateTargetGroup): Iterable<Problem> {
  const { preserveClients, proxyProtocol } = ATTRIBUTE;
  const attributes = group.subject.at('TargetGroupAttributes');
  const protocol = group.protocol.value;
  if (isHttp(protocol)) {
    for (const attribute of [preserveClients, proxyProtocol].filter((each) => hasAttribute(attributes, each))) {
      yield {
        key: [attribute],
        message: `It sets ${attribute}, which an ${protocol} target group does not have.`,
        fix: "Remove it; targets get the client's address in X-Forwarded-For.",
      };
    }
    return;
  }

  const targetsBalancer = group.targetType.value === 'alb';
  const isTurnedOff = attributeIn(attributes, preserveClients).boolean().value === false;
  if (isTurnedOff && (targetsBalancer || /UDP|QUIC/.test(protocol ?? ''))) {
    yield {
      key: [preserveClients],
      message: `It turns ${preserveClients} off, which is always on for ${targetsBalancer ? 'this type of target' : protocol}.`,
      fix: 'Remove it.',
    };
  }
}
