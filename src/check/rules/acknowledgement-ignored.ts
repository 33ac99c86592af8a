import { Rule } from './rule';
import { nearest } from '../../core/nearest';
import { quote } from '../../core/text';

/** @param ruleIds every rule's, this one's included */
export function acknowledgementIgnored(ruleIds: () => readonly string[]): Rule {
  return {
    id: 'acknowledgement-ignored',
    group: 'Silently ignored',
    severity: 'warning',
    summary: 'An acknowledgement names no rule, or gives no reason.',
    explanation:
      'An acknowledgement counts only with the exact ID of one rule and a reason that is not blank. Any other covers nothing.',
    remedy: 'Correct the rule ID, and say why the finding is intended.',
    *check({ inputs }) {
      let known: Set<string> | undefined;
      for (const subject of [...inputs.resources, ...inputs.manifests]) {
        for (const { rule, reason } of subject.acknowledgements) {
          known ??= new Set(ruleIds());
          if (!known.has(rule)) {
            yield {
              subject,
              message: `It acknowledges ${quote(rule)}, which is no rule.`,
              fix: `Did you mean "${nearest(rule, known)}"?`,
            };
          } else if (reason.trim() === '') {
            yield {
              subject,
              message: `It acknowledges ${quote(rule)} without a reason.`,
              fix: 'Say why this is intended, for whoever reviews it.',
            };
          }
        }
      }
    },
  };
}
