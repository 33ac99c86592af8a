import { atField, isRefusalSure, Said, warningUnless } from './field-violation';
import { Cidr, PRIVATE_SPACE, readCidr, AddressSet } from '../../../core/addresses';
import { annotationKey } from '../../../core/controllers';
import { quote } from '../../../core/text';
import { Balancer, titleOf } from '../../model/kubernetes/balancer';
import { entriesIn, Field, labelOf } from '../../model/kubernetes/field';
import { familiesOf, Filter } from '../../model/kubernetes/filter';
import { isAbsent, isOpaque, nameOf } from '../../model/values';
import { Rule } from '../rule';

export const invalidSourceRange: Rule = {
  id: 'invalid-source-range',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A source range of a Service, Ingress or Gateway is malformed, or cannot apply.',
  explanation:
    'A range needs its prefix length, even for one address. The Load Balancer Controller refuses an IPv6 range on a Service that ' +
    'is not dual-stack.\n\nThese deploy, and are warnings: a range with host bits, which stands for its whole network; an IPv6 range that ' +
    'is dropped; and only private ranges on an internet-facing load balancer, which sees public addresses. ' +
    'A placeholder such as `${CIDRS}` is unknown, not malformed.',
  remedy: 'Write each range as a network and its prefix length, such as `44.10.20.7/32`.',
  *check({ kubernetes }) {
    const services = new Map(kubernetes.services.map((service) => [service.manifest, service]));
    const seen = new Set<string>();
    for (const balancer of kubernetes.balancers) {
      const service = services.get(balancer.manifest);
      for (const { filter } of balancer.listeners) {
        // The API server checks the field even where the controller ignores it.
        const fields = [
          ...(filter.groups ? [] : [filter.ranges]),
          ...filter.ignored.map(({ field }) => field).filter(({ path }) => path[1] === 'loadBalancerSourceRanges'),
        ];
        for (const field of fields) {
          if (seen.size === seen.add(`${field.manifest.id} ${field.path}`).size) continue;
          for (const said of faultsIn(field, filter, balancer, service !== undefined && isRefusalSure(service))) {
            yield atField(field, said);
          }
        }
      }
    }
  },
};

function* faultsIn(
  field: Field,
  filter: Filter,
  { controller, scheme }: Balancer,
  refusesIpv6: boolean,
): Iterable<Said> {
  const label = labelOf(field);
  if (field.path[0] === 'spec' && !isAbsent(field.value) && typeof field.value !== 'object') {
    yield {
      message: `${label} is ${quote(field.value)}, which is no list.`,
      fix: 'Write each range as an item of a list.',
    };
    return;
  }
  const entries = entriesIn(field);
  const cidrs: Cidr[] = [];
  for (const text of entries.filter((entry) => !isOpaque(entry)).map(nameOf)) {
    const cidr = readCidr(text);
    if (!(cidr instanceof Cidr)) {
      // Kubernetes still takes a leading zero in some fields.
      yield {
        message: `${label}: ${cidr.problem}`,
        fix: cidr.fix,
        severity: warningUnless(!cidr.network && !/(^|\.)0\d.*\//.test(text)),
      };
    } else if (!text.includes('/')) {
      yield { message: `${label}: ${quote(text)} has no prefix length.`, fix: `Write ${cidr}.` };
    } else {
      cidrs.push(cidr);
    }
  }
  if (!controller || filter.groups) return;

  const ipv6 = cidrs.find(({ family }) => family === 6);
  if (ipv6 && familiesOf(filter, 'inner').possible.only(6).isEmpty) {
    const isRefused = refusesIpv6 && controller === 'load-balancer-controller';
    yield {
      message: `${label} has the IPv6 range ${ipv6}, but the load balancer is not dual-stack${isRefused ? `, which ${titleOf(controller)} refuses` : ''}.`,
      fix: filter.addressType
        ? `Set ${labelOf(filter.addressType, field.manifest)} to dualstack, or remove the range.`
        : `Remove the range: ${titleOf(controller)} does not read ${annotationKey('ip-address-type')}.`,
      severity: warningUnless(isRefused),
    };
  }
  const isAllPrivate =
    cidrs.length > 0 && cidrs.length === entries.length && PRIVATE_SPACE.contains(AddressSet.of(cidrs));
  if (isAllPrivate && scheme.value === 'internet-facing' && entriesIn(filter.prefixLists).length === 0) {
    yield {
      message: `${label} has only private ranges, but the load balancer is internet-facing, so clients arrive from public addresses.`,
      fix: `List those public addresses, or ${scheme.howToClose}.`,
      severity: 'warning',
    };
  }
}
