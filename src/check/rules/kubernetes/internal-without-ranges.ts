import { atField } from './field-violation';
import { isWholeInternet } from '../../../core/addresses';
import { isSet } from '../../model/kubernetes/field';
import { admittedFrom, openingOf } from '../../model/kubernetes/filter';
import { Rule } from '../rule';

export const internalWithoutRanges: Rule = {
  id: 'internal-without-ranges',
  group: 'Exposed',
  severity: 'error',
  summary:
    'An internal Service, Ingress or Gateway admits any address, and so every network that is joined to its VPC.',
  explanation:
    'No source ranges means everyone, on an internal load balancer too, and so does an empty list. That is the usual way to write ' +
    'one, so omitted ranges are a note, and an empty or all-covering list is a warning. It is an error on a Service whose `access` ' +
    'names its sources, since something has then removed them.',
  remedy: "List the VPC's range, and those of the other networks that need it.",
  *check({ kubernetes }) {
    for (const { manifest, listeners } of kubernetes.balancers.filter(
      ({ scheme, doubt }) => scheme.value === 'internal' && !doubt,
    )) {
      const filter = listeners.find((listener) => isWholeInternet(admittedFrom(listener.filter, 'inner').sure))?.filter;
      if (!filter) continue;
      const { cause, fix } = openingOf(filter, manifest);
      const severity = manifest.declared === 'private' ? undefined : isSet(filter.ranges) ? 'warning' : 'note';
      yield atField(
        filter.groups ?? filter.ranges,
        { message: `Every network that is joined to the VPC can connect: ${cause}.`, fix: `${fix}.`, severity },
        manifest,
      );
    }
  },
};
