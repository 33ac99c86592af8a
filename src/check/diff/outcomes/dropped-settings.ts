import { valueText } from './replacement';
import { ATTRIBUTES } from '../../../core/controllers';
import { IDLE_TIMEOUT } from '../../../core/load-balancing';
import { ATTRIBUTE, attributeOf } from '../../model/aws/attributes';
import { Listener, LoadBalancer } from '../../model/aws/load-balancers';
import { Backend } from '../../model/aws/target-groups';
import { at, isAbsent, Maybe, nameOf, textOf } from '../../model/values';
import { Resource } from '../../read/inputs';
import { Effect } from '../change';
import { Both, mapBoth } from '../pair';

/** The value that a new resource gets, by setting. Undefined where it is not known. */
type Defaults = Readonly<Record<string, string | number | boolean | undefined>>;

/** An update leaves alone what it does not set. Dropping a setting that held its default changes nothing, and is not reported. */
function* dropped(owner: string, defaults: Defaults, read: (name: string) => Both<Maybe>): Iterable<Effect> {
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

function attributesIn(owners: Both<{ readonly resource?: Resource }>, list: string): (name: string) => Both<Maybe> {
  return (name) => mapBoth(owners, ({ resource }) => attributeOf(resource?.properties[list], name));
}

function propertiesIn(owners: Both<{ readonly resource?: Resource }>): (name: string) => Both<Maybe> {
  return (name) => mapBoth(owners, ({ resource }) => at(resource?.properties, ...name.split('.')));
}

export function droppedBalancerSettings(balancers: Both<LoadBalancer>): Iterable<Effect> {
  const { type, internetFacing } = balancers.after;
  return dropped(
    'the load balancer',
    {
      'deletion_protection.enabled': false,
      [ATTRIBUTE.accessLogs]: false,
      [ATTRIBUTES.crossZone]: type === 'application',
      [ATTRIBUTE.denyIpv6]: internetFacing === undefined ? undefined : !internetFacing,
      [ATTRIBUTE.idleTimeout]: IDLE_TIMEOUT.application.default,
    },
    attributesIn(balancers, 'LoadBalancerAttributes'),
  );
}

export function* droppedListenerSettings(listeners: Both<Listener>): Iterable<Effect> {
  const { before, after } = listeners;
  const owner = `the listener on port ${nameOf(after.port)}`;
  if (before.tls && after.tls) yield* dropped(owner, { SslPolicy: after.tls.policy }, propertiesIn(listeners));
  if (before.protocol !== after.protocol) return;
  yield* dropped(
    owner,
    { [ATTRIBUTE.tcpIdleTimeout]: IDLE_TIMEOUT.network.default },
    attributesIn(listeners, 'ListenerAttributes'),
  );
}

export function* droppedTargetSettings(groups: Both<Backend>): Iterable<Effect> {
  const { name, preservesClients, health } = groups.after;
  const owner = `the target group ${name}`;
  const attributes = { [ATTRIBUTE.preserveClients]: preservesClients, [ATTRIBUTE.proxyProtocol]: false };
  yield* dropped(owner, attributes, attributesIn(groups, 'TargetGroupAttributes'));
  const request =
    health?.protocol === 'TCP' ? {} : { HealthCheckPath: health?.path, 'Matcher.HttpCode': health?.successCodes };
  yield* dropped(owner, { HealthCheckProtocol: health?.protocol, ...request }, propertiesIn(groups));
}
