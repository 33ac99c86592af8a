import { listenerViolations, Problem, violationsOf } from './violations';
import { Bounds, isWithin, PORTS } from '../../../core/limits';
import { CLASSIC_LOG_INTERVALS, DRAINING, HEALTH_CHECK, IDLE_TIMEOUT } from '../../../core/load-balancing';
import { ATTRIBUTE, attributeOf } from '../../model/aws/attributes';
import { balancerAttribute, Listener, LoadBalancer } from '../../model/aws/load-balancers';
import { successRanges, targetGroupsOf, TargetGroup } from '../../model/aws/target-groups';
import { at, booleanOf, listOf, Maybe, numberOf } from '../../model/values';
import { Rule } from '../rule';

const CLIENT_KEEP_ALIVE = { min: 60, max: 604800 };

export const outOfRange: Rule = {
  id: 'out-of-range',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A port, timeout, interval or threshold is outside the range that AWS takes.',
  explanation:
    'The ranges differ by type. The idle timeout, for one, is ' +
    `${IDLE_TIMEOUT.network.min} to ${IDLE_TIMEOUT.network.max} seconds on a TCP listener, at most ${IDLE_TIMEOUT.application.max} on an ` +
    `Application Load Balancer, and at most ${IDLE_TIMEOUT.classic.max} on a Classic one. Attributes are strings, so no schema checks them.`,
  remedy: 'Use a value in the range that the finding gives.',
  *check({ aws: { catalog, loadBalancers } }) {
    for (const balancer of loadBalancers) {
      yield* violationsOf(
        balancer.resource,
        balancer.type === 'classic' ? classicProblems(balancer) : applicationProblems(balancer),
      );
    }
    yield* listenerViolations(loadBalancers, listenerProblems);
    for (const group of targetGroupsOf(catalog)) yield* violationsOf(group.resource, groupProblems(group));
  },
};

function bounded(name: string, value: Maybe, bounds: Bounds): Problem[] {
  const number = numberOf(value);
  return number === undefined || isWithin(number, bounds)
    ? []
    : [[`Its ${name} is ${number}.`, `Use a whole number from ${bounds.min} to ${bounds.max}.`]];
}

function applicationProblems(balancer: LoadBalancer): Problem[] {
  return balancer.type !== 'application'
    ? []
    : [
        ...bounded(ATTRIBUTE.idleTimeout, balancerAttribute(balancer, ATTRIBUTE.idleTimeout), IDLE_TIMEOUT.application),
        ...bounded(
          ATTRIBUTE.clientKeepAlive,
          balancerAttribute(balancer, ATTRIBUTE.clientKeepAlive),
          CLIENT_KEEP_ALIVE,
        ),
      ];
}

function* classicProblems({ resource: { properties } }: LoadBalancer): Iterable<Problem> {
  const { interval, timeout, threshold } = HEALTH_CHECK.classic;
  const nested = (holder: string, name: string, bounds: Bounds) =>
    bounded(`${holder}.${name}`, at(properties, holder, name), bounds);
  yield* nested('ConnectionSettings', 'IdleTimeout', IDLE_TIMEOUT.classic);
  if (booleanOf(at(properties, 'ConnectionDrainingPolicy', 'Enabled'))) {
    yield* nested('ConnectionDrainingPolicy', 'Timeout', DRAINING.classic);
  }
  yield* nested('HealthCheck', 'Interval', interval);
  yield* nested('HealthCheck', 'Timeout', timeout);
  yield* nested('HealthCheck', 'HealthyThreshold', threshold);
  yield* nested('HealthCheck', 'UnhealthyThreshold', threshold);
  const minutes = numberOf(at(properties, 'AccessLoggingPolicy', 'EmitInterval'));
  if (minutes !== undefined && !CLASSIC_LOG_INTERVALS.includes(minutes)) {
    yield [`Its AccessLoggingPolicy.EmitInterval is ${minutes}.`, `Use ${CLASSIC_LOG_INTERVALS.join(' or ')}.`];
  }
}

function listenerProblems({ fields, port }: Listener): Problem[] {
  return [
    ...bounded('listening port', port, PORTS),
    ...bounded('InstancePort', at(fields, 'InstancePort'), PORTS),
    ...bounded(
      ATTRIBUTE.tcpIdleTimeout,
      attributeOf(at(fields, 'ListenerAttributes'), ATTRIBUTE.tcpIdleTimeout),
      IDLE_TIMEOUT.network,
    ),
  ];
}

function* groupProblems({ resource: { properties }, health, balancerType }: TargetGroup): Iterable<Problem> {
  const { interval, timeout, threshold, successCodes } = HEALTH_CHECK[balancerType ?? 'network'];
  const bounds = {
    Port: PORTS,
    HealthCheckPort: PORTS,
    HealthCheckIntervalSeconds: interval,
    HealthCheckTimeoutSeconds: timeout,
    HealthyThresholdCount: threshold,
    UnhealthyThresholdCount: threshold,
  };
  for (const [name, range] of Object.entries(bounds)) yield* bounded(name, properties[name], range);
  for (const target of listOf(properties.Targets)) yield* bounded("target's Port", at(target, 'Port'), PORTS);
  yield* bounded(
    ATTRIBUTE.draining,
    attributeOf(properties.TargetGroupAttributes, ATTRIBUTE.draining),
    DRAINING.network,
  );
  for (const { min, max } of successRanges(health) ?? []) {
    yield* bounded('success code', isWithin(min, successCodes) ? max : min, successCodes);
  }
}
