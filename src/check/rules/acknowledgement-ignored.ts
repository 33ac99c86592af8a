import { nearest } from '../../core/nearest';
import { quote } from '../../core/text';
import { Subject } from '../model/subject';
import { RuleOn } from '../rule';

export const acknowledgementIgnored: RuleOn<{
  readonly subjects: readonly Subject[];
  readonly ruleIds: readonly string[];
}> = {
  id: 'acknowledgement-ignored',
  group: 'Silently ignored',
  severity: 'warning',
  summary: 'An acknowledgement names no rule, or gives no reason.',
  explanation:
    'An acknowledgement counts only with the exact ID of one rule and a reason that is not blank. Any other covers nothing.',
  remedy: 'Correct the rule ID, and say why the finding is intended.',
  *check({ subjects, ruleIds }) {
    for (const subject of subjects) {
      for (const { rule, reason } of subject.acknowledgements) {
        const about = { subject, key: [rule] };
        if (!ruleIds.includes(rule)) {
          yield {
            ...about,
            message: `It acknowledges ${quote(rule)}, which is no rule.`,
            fix: `Did you mean "${nearest(rule, ruleIds)}"?`,
          };
        } else if (reason.trim() === '') {
          yield {
            ...about,
            message: `It acknowledges ${quote(rule)} without a reason.`,
            fix: 'Say why this is intended, for whoever reviews it.',
          };
        }
      }
    }
  },
};
