// Edits of an annotation that the Load Balancer Controller does not carry out on a live load balancer.
import { annotationKey, ATTRIBUTES, listenerAttributesKey, splitAttributes } from '../../core/controllers';
import { ingressKey } from '../../core/controllers/alb';
import { IDLE_TIMEOUT } from '../../core/load-balancing';
import { Effect } from '../change';
import { ControllerBalancer } from '../controllers/balancer';
import { isSet, valueOr } from '../model/value';
import { Both, differ, mapBoth } from '../pair';
import { valueText } from '../wording/phrases';

/** The annotations of an Ingress whose removal leaves the live setting alone, with what turns each off. */
const TURNED_OFF_BY = [
  ['mutual-authentication', 'the mode "off"', /"(verify|passthrough)"/],
  ['wafv2-acl-arn', '"none"', /^(?!none$)./],
  ['wafv2-acl-name', '"none"', /^(?!none$)./],
  ['waf-acl-id', '"none"', /^(?!none$)./],
] as const;

export function* keptSettings(balancers: Both<ControllerBalancer>): Iterable<Effect> {
  const { controller, object } = balancers.after;
  const annotation = (key: string) => mapBoth(balancers, (balancer) => balancer.object.annotations.get(key));

  const nameKey = object.kind === 'Service' ? annotationKey('name') : ingressKey('load-balancer-name');
  if (differ(mapBoth(annotation(nameKey), ({ written }) => written))) {
    yield { kind: 'no-effect', message: `${nameKey} changes, but a live load balancer keeps its name.` };
  }
  if (controller !== 'load-balancer-controller') return;
  if (object.kind === 'Service') yield* droppedAttributes(balancers);

  for (const [name, off, whenOn] of TURNED_OFF_BY) {
    const { before, after } = annotation(ingressKey(name));
    if (isSet(after) || !whenOn.test(before.value ?? '')) continue;
    yield {
      kind: 'no-effect',
      message: `${name} is removed, but a live load balancer keeps it. Only a new one goes without.`,
      fix: `Keep the annotation. To turn it off, write ${off}.`,
    };
  }
}

/** The Load Balancer Controller does not reset a listener's attribute that is no longer written. */
function* droppedAttributes({ before, after }: Both<ControllerBalancer>): Iterable<Effect> {
  const keys = new Set(
    after.listeners.map(({ protocol, port }) => listenerAttributesKey(protocol.value ?? '', port.value ?? NaN)),
  );
  for (const key of before.object.annotations.keys.filter((each) => keys.has(each))) {
    const text = valueOr(after.object.annotations.get(key), '');
    if (text === undefined) continue;

    const kept = new Set(splitAttributes(text).map(([name]) => name));
    for (const [name, value] of splitAttributes(before.object.annotations.get(key).value ?? '')) {
      const isDefault = name === ATTRIBUTES.idleTimeout && Number(value) === IDLE_TIMEOUT.network.default;
      if (kept.has(name) || isDefault) continue;
      yield {
        kind: 'no-effect',
        message: `${name} is removed from ${key}, but the live listener keeps ${valueText(value)}.`,
        fix: 'Write out the value that you want.',
      };
    }
  }
}
