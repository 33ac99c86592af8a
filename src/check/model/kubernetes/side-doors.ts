// Ways to a load balancer that its scheme and its sources do not show.
import { Context } from './cluster';
import { entriesIn, Field, fieldOf, itemsIn, within } from './field';
import { namespaceOf, objectNameOf } from './objects';
import { ATTRIBUTES, splitAttributes } from '../../../core/controllers';
import { Manifest } from '../../read/inputs';
import { Admission, exactly, IPV6, NOBODY, perhaps, unite } from '../aws/admission';
import { groupBy } from '../aws/catalog';
import { booleanOf, identityOf, isList, isOpaque, Maybe, nameOf, textOf, whyUnknown } from '../values';

/** The clients that attributes, as `key=value` text or as lists of `key` and `value`, let reach an internal load balancer from the internet. */
export function ipv6Opening(...attributes: Field[]): Admission {
  return unite(
    attributes
      .flatMap(denialsIn)
      .map((denies) =>
        isOpaque(denies)
          ? perhaps(exactly(IPV6), whyUnknown(denies))
          : booleanOf(denies) === false
            ? exactly(IPV6)
            : NOBODY,
      ),
  );
}

/** What is written, or may be, for the attribute that keeps the internet out. */
function denialsIn(attributes: Field): Maybe[] {
  const key = ATTRIBUTES.denyInternetGateway;
  if (isList(attributes.value)) {
    return itemsIn(attributes)
      .filter((item) => within(item, 'key').value === key)
      .map((item) => within(item, 'value').value);
  }
  return entriesIn(attributes).flatMap((entry): Maybe[] => {
    const pairs = splitAttributes(nameOf(entry)).filter(
      ([name, value]) => name === key || (isOpaque(entry) && value === undefined),
    );
    return pairs.map(([, value]) => (isOpaque(entry) ? entry : value));
  });
}

/** A GlobalAccelerator object of the Load Balancer Controller that names the object as an endpoint, and so gives it public addresses. */
export function acceleratorOf({ catalog, objects }: Context, manifest: Manifest): Manifest | undefined {
  const byEndpoint = catalog.once('accelerated objects', '', () =>
    groupBy(
      objects.ofKind('GlobalAccelerator').flatMap((accelerator) =>
        itemsIn(fieldOf(accelerator, 'spec', 'listeners'))
          .flatMap((listener) => itemsIn(within(listener, 'endpointGroups')))
          .flatMap((group) => itemsIn(within(group, 'endpoints'))),
      ),
      (endpoint) => identityOf([within(endpoint, 'type').value ?? null, within(endpoint, 'name').value ?? null]),
    ),
  );
  return byEndpoint.get(identityOf([manifest.kind, objectNameOf(manifest) ?? null]))?.find((endpoint) => {
    const namespaces = [
      within(endpoint, 'namespace').value ?? namespaceOf(endpoint.manifest),
      namespaceOf(manifest),
    ].map((name) => textOf(name));
    return namespaces.includes(undefined) || namespaces[0] === namespaces[1];
  })?.manifest;
}
