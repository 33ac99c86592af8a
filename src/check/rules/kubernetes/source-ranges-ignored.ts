import { atField, warningUnless } from './field-violation';
import { labelOf } from '../../model/kubernetes/field';
import { admittedByRanges, admittedFrom, Filter, IgnoredSources } from '../../model/kubernetes/filter';
import { Rule } from '../rule';

export const sourceRangesIgnored: Rule = {
  id: 'source-ranges-ignored',
  group: 'Exposed',
  severity: 'error',
  summary: 'Source ranges or prefix lists are written, but something else decides who gets in.',
  explanation:
    'Security groups of your own replace the group that a controller would make of the ranges. `spec.loadBalancerSourceRanges` ' +
    "outranks the annotation, and a class's parameters outrank an Ingress or a Gateway. A Network Load Balancer without a security " +
    "group filters only if its targets see the clients' addresses.\n\n" +
    'It is a warning where what decides admits nobody else, or where it is not confirmed that the ranges are ignored.',
  remedy: 'Keep the sources in the one place that the controller enforces.',
  *check({ kubernetes }) {
    for (const { manifest, listeners, doubt } of kubernetes.balancers) {
      const judged = new Map<string, { ignored: IgnoredSources; isError: boolean }>();
      for (const { filter } of listeners) {
        for (const ignored of filter.ignored) {
          const key = labelOf(ignored.field, manifest);
          if (!judged.get(key)?.isError) {
            judged.set(key, { ignored, isError: !doubt && ignored.isSure && admitsMore(filter, ignored) });
          }
        }
      }
      for (const [
        label,
        {
          ignored: { field, because, fix, isSure },
          isError,
        },
      ] of judged) {
        const message = `${label} ${isSure ? 'has' : 'may have'} no effect, since ${because}.`;
        yield atField(field, { message, fix, severity: warningUnless(isError) }, manifest);
      }
    }
  },
};

/** Groups whose rules are out of sight count, since nothing then keeps the promise that the ranges make. */
function admitsMore(filter: Filter, { field }: IgnoredSources): boolean {
  const [actual, written] = [admittedFrom(filter, 'inner'), admittedByRanges(field)];
  return filter.groups ? !written.sure.contains(actual.possible) : !written.possible.contains(actual.sure);
}
