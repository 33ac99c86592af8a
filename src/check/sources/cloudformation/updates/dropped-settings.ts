// An update leaves alone what it does not set, so a setting that is dropped from a template keeps its live value.
import { propertyOf, subjectsIn } from './replacement';
import { IDLE_TIMEOUT } from '../../../../core/load-balancing';
import { Effect } from '../../../change';
import { isAbsent, nameOf, Scalar, textOf, Written } from '../../../model/data';
import { Both, mapBoth } from '../../../pair';
import { valueText } from '../../../wording/phrases';
import { ATTRIBUTE, attributeIn } from '../adapters/attributes';
import { TemplateListener, TemplateLoadBalancer } from '../adapters/load-balancers';
import { TemplateTargetGroup } from '../adapters/target-groups';
import { Resource } from '../template/resource';

/** The value that a new resource gets, by setting. Undefined where it is not known. */
type Defaults = Readonly<Record<string, Scalar | undefined>>;

function* dropped(owner: string, defaults: Defaults, read: (name: string) => Both<Written>): Iterable<Effect> {
  for (const [name, fallback] of Object.entries(defaults)) {
    const { before, after } = read(name);
    const wasDefault = fallback !== undefined && textOf(before)?.toLowerCase() === String(fallback).toLowerCase();
    if (isAbsent(before) || !isAbsent(after) || wasDefault) continue;
    yield {
      kind: 'no-effect',
      message: `${name} is removed from ${owner}, but the live one keeps ${valueText(before)}. Only a new stack gets ${fallback ?? 'the default'}.`,
      fix: 'Write out the value that you want.',
    };
  }
}

function attributesIn(owners: Both<{ readonly subject: Resource }>, list: string): (name: string) => Both<Written> {
  return (name) => mapBoth(owners, ({ subject }) => attributeIn(subject.at(list), name).written);
}

function propertiesIn(owners: Both<{ readonly subject: Resource }>): (name: string) => Both<Written> {
  return (name) => propertyOf(subjectsIn(owners), name);
}

export function droppedBalancerSettings(balancers: Both<TemplateLoadBalancer>): Iterable<Effect> {
  const { type, internetFacing } = balancers.after;
  const defaults = {
    'deletion_protection.enabled': false,
    [ATTRIBUTE.accessLogs]: false,
    [ATTRIBUTE.crossZone]: type === 'application',
    [ATTRIBUTE.denyInternetGateway]: internetFacing.unknown ? undefined : !internetFacing.value,
    [ATTRIBUTE.applicationIdleTimeout]: IDLE_TIMEOUT.application.default,
  };
  return dropped('the load balancer', defaults, attributesIn(balancers, 'LoadBalancerAttributes'));
}

export function* droppedListenerSettings(listeners: Both<TemplateListener>): Iterable<Effect> {
  const { before, after } = listeners;
  const owner = `the listener on port ${nameOf(after.port.written)}`;
  if (before.tls && after.tls) yield* dropped(owner, { SslPolicy: after.tls.policy }, propertiesIn(listeners));
  if (before.protocol.value !== after.protocol.value) return;
  yield* dropped(
    owner,
    { [ATTRIBUTE.idleTimeout]: IDLE_TIMEOUT.network.default },
    attributesIn(listeners, 'ListenerAttributes'),
  );
}

export function* droppedTargetSettings(groups: Both<TemplateTargetGroup>): Iterable<Effect> {
  const { name, preservesClients, healthCheck } = groups.after;
  const owner = `the target group ${name}`;
  const attributes = { [ATTRIBUTE.preserveClientIp]: preservesClients.value, [ATTRIBUTE.proxyProtocol]: false };
  yield* dropped(owner, attributes, attributesIn(groups, 'TargetGroupAttributes'));

  const { protocol, path, successCodes } = healthCheck;
  const request =
    protocol.value === 'TCP' ? {} : { HealthCheckPath: path.value, 'Matcher.HttpCode': successCodes.value };
  yield* dropped(owner, { HealthCheckProtocol: protocol.value, ...request }, propertiesIn(groups));
}
