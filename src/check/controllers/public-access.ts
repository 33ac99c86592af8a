// Ways from the internet to a load balancer, whatever its scheme.
import { ObjectIndex } from './object-index';
import { ATTRIBUTES, splitAttributes } from '../../core/controllers';
import { groupBy, memoize } from '../collections';
import { entriesIn } from './entries';
import { booleanOf, identityOf, isList, isUnresolved, nameOf, Written } from '../model/data';
import { Attributes, Gateway, Ingress, Service, Text } from '../model/kubernetes';
import { Accelerator } from '../model/load-balancer';
import { includes } from '../model/unit';
import { isSet, Value, valueFrom } from '../model/value';

/** The attribute that keeps the internet out over IPv6, if one of the fields turns it off or may. */
export function ipv6Opening(fields: readonly (Text | Attributes)[]): Value<boolean> | undefined {
  const settings = fields.flatMap((field) => {
    const origin = { ...field.origin, property: ATTRIBUTES.denyInternetGateway };
    return denialsIn(field).map((written) => valueFrom({ origin, written }, booleanOf(written)));
  });
  return settings.find(({ value }) => value === false) ?? settings.find(({ written }) => isUnresolved(written));
}

/** What is written, or may be, for that attribute. */
function denialsIn(field: Text | Attributes): Written[] {
  const key = ATTRIBUTES.denyInternetGateway;
  if (isList(field.written)) {
    const entries = 'entries' in field ? field.entries : [];
    return entries.filter((entry) => entry.key.value === key).map(({ value }) => value.written);
  }
  return entriesIn(field).flatMap((entry): Written[] => {
    // An unknown entry that shows no key may be any attribute.
    const pairs = splitAttributes(nameOf(entry)).filter(
      ([name, value]) => name === key || (isUnresolved(entry) && value === undefined),
    );
    return pairs.map(([, value]) => (isUnresolved(entry) ? entry : value));
  });
}

const endpointsIn = memoize((index: ObjectIndex) => {
  const endpoints = index
    .ofKind('GlobalAccelerator')
    .flatMap((accelerator) => accelerator.endpoints.map((endpoint) => ({ ...endpoint, accelerator })));
  return groupBy(endpoints, ({ kind, name }) => identityOf([kind.written ?? null, name.written ?? null]));
});

/** A GlobalAccelerator object that names the object as an endpoint, and so gives it public addresses. */
export function acceleratorOf(object: Service | Ingress | Gateway, index: ObjectIndex): Accelerator | undefined {
  const candidates = endpointsIn(index).get(identityOf([object.kind, object.name.written ?? null])) ?? [];
  const endpoint = candidates.find(({ accelerator, namespace }) => {
    const wanted = isSet(namespace) ? namespace : accelerator.namespace;
    if (wanted.value && object.namespace.value && wanted.value !== object.namespace.value) return false;
    // One in another unit counts too, unless it has a namesake of the object to mean.
    const namesakes = index.named(object.kind, object.name.written, object.namespace.written).nearestTo(accelerator);
    return includes(accelerator.unit, object.unit) || !namesakes.some(({ unit }) => includes(accelerator.unit, unit));
  });
  if (!endpoint) return undefined;
  const { subject } = endpoint.accelerator;
  return { subject, hasIpv6: true, doubt: { kind: 'accelerator-object', accelerator: subject.id } };
}
