// Ways to a load balancer that its scheme and its sources do not show.
import { Context } from './cluster';
import { entriesIn, Field, fieldOf, itemsIn, within } from './field';
import { namespaceOf, objectNameOf } from './objects';
import { ATTRIBUTES, splitAttributes } from '../../../core/controllers';
import { Manifest } from '../../read/inputs';
import { groupBy } from '../aws/catalog';
import { booleanOf, identityOf, isList, textOf } from '../values';

/** Whether attributes, as `key=value` text or as a list of `key` and `value`, let the internet reach an internal load balancer over IPv6. */
export function opensIpv6(attributes: Field): boolean {
  const pairs = isList(attributes.value)
    ? itemsIn(attributes).map((item) => [within(item, 'key').value, within(item, 'value').value])
    : entriesIn(attributes).flatMap((entry) => splitAttributes(textOf(entry) ?? ''));
  return pairs.some(([key, value]) => key === ATTRIBUTES.denyInternetGateway && booleanOf(value) === false);
}

/** A GlobalAccelerator object of the Load Balancer Controller that names the object as an endpoint, and so gives it public addresses. */
export function acceleratorOf({ catalog, objects }: Context, manifest: Manifest): Manifest | undefined {
  const byEndpoint = catalog.once('accelerated objects', '', () => groupBy(
    objects.ofKind('GlobalAccelerator').flatMap((accelerator) => itemsIn(fieldOf(accelerator, 'spec', 'listeners'))
      .flatMap((listener) => itemsIn(within(listener, 'endpointGroups')))
      .flatMap((group) => itemsIn(within(group, 'endpoints')))),
    (endpoint) => identityOf([within(endpoint, 'type').value ?? null, within(endpoint, 'name').value ?? null]),
  ));
  return byEndpoint.get(identityOf([manifest.kind, objectNameOf(manifest) ?? null]))?.find((endpoint) => {
    const namespaces = [within(endpoint, 'namespace').value ?? namespaceOf(endpoint.manifest), namespaceOf(manifest)].map((name) => textOf(name));
    return namespaces.includes(undefined) || namespaces[0] === namespaces[1];
  })?.manifest;
}
