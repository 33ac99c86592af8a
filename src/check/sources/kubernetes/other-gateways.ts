// Most Gateway controllers make a LoadBalancer Service for each Gateway, and that Service stands in no manifest.
import { asText, avoidsBalancer, contentOf } from './unread';
import { quote } from '../../../core/text';
import { groupBy, memoize } from '../../collections';
import { identityOf, nameOf, Written } from '../../model/data';
import { NotRead } from '../../model/inventory';
import { at } from '../cursor';
import { apiGroupOf, Manifest } from '../manifest';

const GROUP = 'gateway.networking.k8s.io';

/** Classes and controllers that make no load balancer on AWS: those of a mesh, of VPC Lattice and of other clouds. */
const WITHOUT_BALANCER = /waypoint|mesh|lattice|^application-networking\.|\bgke\b|azure/;

/** Every Gateway, as not read. The analysis takes back those that a controller of AWS answers. */
export function unreadGateways(manifests: readonly Manifest[]): Map<Manifest, NotRead> {
  const gateways = manifests.filter((manifest) => manifest.kind === 'Gateway' && apiGroupOf(manifest) === GROUP);
  if (gateways.length === 0) return new Map();

  const byName = groupBy(manifests, ({ kind, body }) => keyOf(kind, at(body, 'metadata', 'name')));
  // Of several with one name, none is surely meant.
  const named = (kind: Written, name: Written) => {
    const namesakes = byName.get(keyOf(kind, name));
    return namesakes?.length === 1 ? namesakes[0] : undefined;
  };
  const parametersOf = (reference: Written) => named(at(reference, 'kind'), at(reference, 'name'));
  const settingsOf = memoize(({ body }: Manifest) => asText(contentOf(body)));
  const avoids = memoize((manifest: Manifest) => avoidsBalancer(settingsOf(manifest)));

  const unreadGateway = (gateway: Manifest): NotRead => {
    const { subject, body } = gateway;
    const className = nameOf(at(body.spec, 'gatewayClassName'));
    const gatewayClass = named('GatewayClass', className)?.body.spec;
    const parameters =
      parametersOf(at(body.spec, 'infrastructure', 'parametersRef')) ?? parametersOf(at(gatewayClass, 'parametersRef'));
    const fingerprint = identityOf([subject.address, contentOf(body), gatewayClass ?? null]);

    const makesNone =
      WITHOUT_BALANCER.test(className) ||
      WITHOUT_BALANCER.test(nameOf(at(gatewayClass, 'controllerName'))) ||
      avoids(gateway) ||
      (parameters !== undefined && avoids(parameters));
    if (makesNone) return { subject, fingerprint, kind: 'Gateway' };
    return {
      subject,
      fingerprint,
      cause: `The controller of the class ${quote(className)} is likely to make a LoadBalancer Service for it, which is not in the input.`,
      fix: 'Check that Service: kubectl get service NAME -o yaml | kube-perimeter check -',
    };
  };
  return new Map(gateways.map((gateway) => [gateway, unreadGateway(gateway)]));
}

function keyOf(kind: Written, name: Written): string {
  return `${nameOf(kind)}/${nameOf(name)}`;
}
