import { atField } from './field-violation';
import { FAMILIES, Family } from '../../../core/addresses';
import { QUOTAS } from '../../../core/limits';
import { Rule } from '../../analysis';
import { memoize, uniqueBy } from '../../collections';
import { entriesIn } from '../../controllers/entries';
import { isDualStack } from '../../controllers/source-filters';
import { nameOf } from '../../model/data';
import { Field, fieldName } from '../../model/value';
import { warningUnless } from '../../violations';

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
  *check({ controllers }) {
    const quota = QUOTAS.rulesPerSecurityGroup;
    for (const { subject, controller, listeners } of controllers.balancers) {
      if (!controller) continue;
      const filters = listeners.map(({ filter }) => filter).filter(({ groups }) => !groups);
      for (const family of FAMILIES) {
        const lists = filters.filter((filter) => family === 4 || isDualStack(filter)).map(({ ranges }) => ranges);
        const rules = lists.reduce((sum, ranges) => sum + countOf(ranges, family), 0);
        if (rules <= quota) continue;

        const field = lists.find((ranges) => countOf(ranges, family) > 0)!;
        const problem = {
          key: [family, rules],
          message: `${fieldName(field, subject)} needs ${rules} IPv${family} rules, one for each range and port, and a security group holds ${quota}.`,
          fix: 'Merge ranges or use fewer ports. If your quota is higher, acknowledge this rule.',
          severity: warningUnless(controller !== 'auto-mode'),
        };
        yield atField(field, problem, subject);
      }
    }
  },
};

/** An entry that is not text counts as IPv4. */
const countsOf = memoize((ranges: Field) => {
  const entries = uniqueBy(entriesIn(ranges), nameOf);
  const ipv6 = entries.filter((entry) => typeof entry === 'string' && entry.includes(':')).length;
  return { 4: entries.length - ipv6, 6: ipv6 };
});

function countOf(ranges: Field, family: Family): number {
  return countsOf(ranges)[family];
}
