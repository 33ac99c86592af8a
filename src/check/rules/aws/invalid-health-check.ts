import { Problem, violationsOf } from './violations';
import { HEALTH_CHECK } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { classicHealthCheck, LoadBalancer } from '../../model/aws/load-balancers';
import { isHttp, TargetGroup, targetGroupsOf } from '../../model/aws/target-groups';
import { at, isAbsent, mayBeEmpty, numberOf, textOf } from '../../model/values';
import { Rule } from '../rule';

const DEFAULT_INTERVAL = 30;
const CLASSIC_FIELDS = ['Target', 'Interval', 'Timeout', 'HealthyThreshold', 'UnhealthyThreshold'];

export const invalidHealthCheck: Rule = {
  id: 'invalid-health-check',
  group: 'Will not deploy',
  severity: 'error',
  summary: "AWS refuses a health check's settings.",
  explanation:
    'A target group checks with TCP, HTTP or HTTPS, never TLS, and an HTTP target group not with TCP. A path and success codes belong ' +
    'to HTTP and HTTPS checks. The timeout must be below the interval; whether a Network Load Balancer takes the two equal is unconfirmed, ' +
    'and a warning. A Classic check needs all five fields, and a `Target` such as `TCP:6443` or `HTTPS:6443/readyz`.',
  remedy: 'Correct the setting as the finding says.',
  *check({ aws: { catalog, loadBalancers } }) {
    for (const group of targetGroupsOf(catalog)) yield* violationsOf(group.resource, groupProblems(group));
    for (const balancer of loadBalancers.filter(({ type }) => type === 'classic')) {
      yield* violationsOf(balancer.resource, classicProblems(balancer));
    }
  },
};

function* slowTimeout(
  timeout: number | undefined,
  interval: number | undefined,
  mayBeEqual: boolean,
): Iterable<Problem> {
  if (timeout === undefined || interval === undefined || timeout < interval) return;
  yield [
    `The health check's timeout of ${timeout} s is not below its interval of ${interval} s.`,
    'Shorten the timeout.',
    mayBeEqual && timeout === interval ? 'warning' : undefined,
  ];
}

function* groupProblems({
  resource: { properties },
  health: { protocol },
  balancerType,
  targetType,
}: TargetGroup): Iterable<Problem> {
  if (targetType === 'lambda') return;
  const protocols = HEALTH_CHECK[targetType === 'alb' ? 'application' : (balancerType ?? 'network')].protocols;
  if (protocol && !protocols.includes(protocol)) {
    yield [
      `It cannot check health with ${quote(protocol)}.`,
      `Set HealthCheckProtocol to one of ${protocols.join(', ')}.`,
    ];
  } else if (protocol === 'TCP') {
    const misplaced = ['HealthCheckPath', 'Matcher'].filter(
      (name) => !mayBeEmpty(properties[name]) && properties[name] !== '',
    );
    if (misplaced.length > 0) {
      yield [
        `Its health check uses TCP, which takes no ${misplaced.join(' or ')}.`,
        'Set HealthCheckProtocol to HTTP or HTTPS.',
      ];
    }
  }
  const interval = numberOf(properties.HealthCheckIntervalSeconds, DEFAULT_INTERVAL);
  yield* slowTimeout(numberOf(properties.HealthCheckTimeoutSeconds), interval, balancerType !== 'application');
}

function* classicProblems({
  resource: {
    properties: { HealthCheck },
  },
}: LoadBalancer): Iterable<Problem> {
  if (isAbsent(HealthCheck)) return;
  const missing = CLASSIC_FIELDS.filter((name) => isAbsent(at(HealthCheck, name)));
  if (missing.length > 0) yield [`Its HealthCheck lacks ${missing.join(', ')}.`, 'Give all five fields.'];

  const target = textOf(at(HealthCheck, 'Target'));
  const check = classicHealthCheck(target);
  const isValid =
    check &&
    HEALTH_CHECK.classic.protocols.includes(check.protocol!) &&
    isHttp(check.protocol) === (check.path !== undefined);
  if (target !== undefined && !isValid) {
    yield [
      `Its health check's Target is ${quote(target)}.`,
      'Write TCP:port, SSL:port, HTTP:port/path or HTTPS:port/path.',
    ];
  }
  yield* slowTimeout(numberOf(at(HealthCheck, 'Timeout')), numberOf(at(HealthCheck, 'Interval')), false);
}
