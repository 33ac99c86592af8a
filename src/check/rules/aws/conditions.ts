import { doubted } from './violations';
import { Resource } from '../../read/inputs';
import { Rule } from '../rule';

/** The same rule, giving at most a warning where a resource that takes part may not be created. */
export function allowingForConditions(rule: Rule): Rule {
  return {
    ...rule,
    *check(model) {
      for (const violation of rule.check(model)) {
        const condition = [violation.subject, ...(violation.related ?? [])]
          .map((subject) => (subject as Partial<Resource>).condition)
          .find(Boolean);
        yield doubted(violation, condition?.reason);
      }
    },
  };
}
