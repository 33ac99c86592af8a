import { Subject } from '../../../model/subject';
import { RuleOn } from '../../../rule';
import { Ambiguity } from '../../documents/document';

/** An object whose text gives one key two values. */
export interface AmbiguousObject {
  readonly subject: Subject;
  readonly file: string;
  readonly ambiguity: Ambiguity;
}

export const keyRepeated: RuleOn<readonly AmbiguousObject[]> = {
  id: 'key-repeated',
  group: 'Silently ignored',
  severity: 'warning',
  summary: 'An object gives one key two values, and kubectl drops the first.',
  explanation:
    'kubectl takes the last value of a key that is written twice, or that a later merge (`<<`) brings. A second ' +
    '`annotations` or `loadBalancerSourceRanges` so replaces the first without a word. The object is judged as kubectl ' +
    'reads it; other programs, such as Kustomize, refuse it or read it otherwise.',
  remedy: 'Write the key once. Put a merge first in its mapping.',
  *check(objects) {
    for (const { subject, file, ambiguity } of objects) {
      const { key, message, fix, line } = ambiguity;
      yield { subject, key: [key], location: { file, line }, message: `${message} kubectl takes the last one.`, fix };
    }
  },
};
