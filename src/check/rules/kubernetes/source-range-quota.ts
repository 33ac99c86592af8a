import { atField, warningUnless } from './field-violation';
import { FAMILIES, Family } from '../../../core/addresses';
import { QUOTAS } from '../../../core/limits';
import { Listener } from '../../model/kubernetes/balancer';
import { entriesIn, labelOf } from '../../model/kubernetes/field';
import { familiesOf } from '../../model/kubernetes/filter';
import { nameOf } from '../../model/values';
import { Rule } from '../rule';

export const sourceRangeQuota: Rule = {
  id: 'source-range-quota',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'The source ranges of a Service, Ingress or Gateway need more rules than one security group holds.',
  explanation:
    `A controller writes one rule for each range and port into one group. The default quota is ${QUOTAS.rulesPerSecurityGroup} rules for ` +
    'each address family. The manifest applies without an error, and the controller then fails to add the rules. For Auto Mode this is a warning.',
  remedy:
    'Merge ranges, use fewer ports, or attach security groups of your own. If your quota is higher, acknowledge this rule and say so.',
  *check({ kubernetes }) {
    for (const { manifest, controller, listeners } of kubernetes.balancers) {
      const managed = controller ? listeners.filter(({ filter }) => !filter.groups) : [];
      for (const family of FAMILIES) {
        const counts = managed.map((listener) => rulesFor(listener, family));
        const rules = counts.reduce((sum, count) => sum + count, 0);
        if (rules <= QUOTAS.rulesPerSecurityGroup) continue;
        const { ranges } = managed[counts.findIndex((count) => count > 0)].filter;
        yield atField(
          ranges,
          {
            message: `${labelOf(ranges, manifest)} needs ${rules} IPv${family} rules, one for each range and port, and a security group holds ${QUOTAS.rulesPerSecurityGroup}.`,
            fix: 'Merge ranges or use fewer ports. If your quota is higher, acknowledge this rule.',
            severity: warningUnless(controller !== 'auto-mode'),
          },
          manifest,
        );
      }
    }
  },
};

function rulesFor({ filter }: Listener, family: Family): number {
  if (familiesOf(filter, 'inner').sure.only(family).isEmpty) return 0;
  const ranges = entriesIn(filter.ranges).map((entry) =>
    typeof entry === 'string' ? entry : nameOf(entry).replaceAll(':', ''),
  );
  return new Set(ranges.filter((range) => range.includes(':') === (family === 6))).size;
}
