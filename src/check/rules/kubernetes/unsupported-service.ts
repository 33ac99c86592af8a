import { atField, capitalized, isRefusalSure, warningUnless } from './field-violation';
import { ControllerId, CONTROLLERS, isCloudProvider, UNSETTLED } from '../../../core/controllers';
import { quote } from '../../../core/text';
import { titleOf } from '../../model/kubernetes/balancer';
import { Field, fieldOf, hasEntries, isSet, labelOf, statement, within } from '../../model/kubernetes/field';
import { Service } from '../../model/kubernetes/service';
import { targetTypeOf } from '../../model/kubernetes/service-filter';
import { serviceAnnotation } from '../../model/kubernetes/service-owner';
import { Rule } from '../rule';

const SERVICE_TYPES = ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'];

export const unsupportedService: Rule = {
  id: 'unsupported-service',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A Service asks for something that the API server or its controller refuses.',
  explanation:
    'The API server takes a class and source ranges only with `type: LoadBalancer`. The cloud provider refuses session affinity, ' +
    '`loadBalancerIP` and a mix of TCP and UDP, and its Classic Load Balancer carries only TCP. Instance targets need node ports, and ' +
    'Elastic IPs an internet-facing load balancer.\n\nIt is a warning for Auto Mode, and where another controller may get the Service.',
  remedy: 'Remove the setting, or choose a controller that supports it.',
  *check({ kubernetes }) {
    for (const service of kubernetes.services) {
      const {
        manifest,
        controller,
        settings: { type = 'ClusterIP' },
      } = service;
      if (type !== UNSETTLED && type !== '' && !SERVICE_TYPES.includes(type)) {
        const field = fieldOf(manifest, 'spec', 'type');
        yield atField(field, {
          message: `${statement(field)}, which the API server refuses.`,
          fix: `Use one of ${SERVICE_TYPES.join(', ')}, in that case.`,
        });
      } else if (type !== 'LoadBalancer' && type !== UNSETTLED) {
        for (const field of ['loadBalancerClass', 'loadBalancerSourceRanges']
          .map((name) => fieldOf(manifest, 'spec', name))
          .filter(hasEntries)) {
          const message = `${labelOf(field)} is set on a Service of type ${quote(type)}, which the API server refuses.`;
          yield atField(field, { message, fix: `Set spec.type to LoadBalancer, or remove ${labelOf(field)}.` });
        }
      }
      for (const [field, what, fix] of controller ? refusals(service, controller) : []) {
        const message = `${capitalized(titleOf(controller))} refuses ${what}: ${statement(field)}.`;
        yield atField(field, { message, fix, severity: warningUnless(isRefusalSure(service)) });
      }
    }
  },
};

function* refusals(
  { manifest, ports, balancer }: Service,
  controller: ControllerId,
): Iterable<[field: Field, what: string, fix: string]> {
  const spec = (name: string) => fieldOf(manifest, 'spec', name);
  const { protocols, mixesProtocols } = CONTROLLERS[controller];
  const known = ports.filter(({ transport }) => transport !== undefined);
  const foreign = known.find(({ transport }) => !protocols.some((protocol) => protocol === transport));
  const mixed =
    !mixesProtocols &&
    known.some(({ transport }) => transport === 'TCP') &&
    known.find(({ transport }) => transport === 'UDP');
  if (foreign) {
    yield [within(foreign.field, 'protocol'), 'this protocol', `Use ${protocols.join(' or ')}, or another controller.`];
  } else if (mixed) {
    yield [within(mixed.field, 'protocol'), 'TCP and UDP in one Service', 'Make one Service for each protocol.'];
  }

  if (isCloudProvider(controller)) {
    if (spec('sessionAffinity').value === 'ClientIP') yield [spec('sessionAffinity'), 'session affinity', 'Remove it.'];
    if (hasEntries(spec('loadBalancerIP'))) {
      yield [
        spec('loadBalancerIP'),
        'a fixed address',
        'Remove it; a Network Load Balancer takes Elastic IPs by annotation.',
      ];
    }
    return;
  }
  const allocates = spec('allocateLoadBalancerNodePorts');
  if (
    allocates.value === false &&
    targetTypeOf(manifest, controller) === 'instance' &&
    ports.some(({ field }) => !isSet(within(field, 'nodePort')))
  ) {
    yield [allocates, 'instance targets without node ports', 'Use ip targets, or let it allocate node ports.'];
  }
  const addresses = serviceAnnotation(manifest, 'eip-allocations');
  if (hasEntries(addresses) && balancer?.scheme.value === 'internal') {
    yield [addresses, 'Elastic IPs on an internal load balancer', 'Remove the annotation.'];
  }
}
