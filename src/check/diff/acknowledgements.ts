import { Counterparts } from './counterparts';
import { listSome, quote } from '../../core/text';
import { Change } from '../change';
import { groupBy, unique } from '../collections';

/** An acknowledgement that reaches further also hides findings to come, so it is shown even if it hides none today. */
export function acknowledgementChanges({ pairs }: Counterparts): Change[] {
  const gained = pairs.flatMap(({ before, after: { subject, isOnPath } }) => {
    const known = new Set(before.subject.acknowledgements.map(({ rule }) => rule));
    const rules = isOnPath ? unique(subject.acknowledgements.map(({ rule }) => rule)) : [];
    return rules.filter((rule) => !known.has(rule)).map((rule) => ({ rule, subject }));
  });
  return Array.from(
    groupBy(gained, ({ rule }) => rule),
    ([rule, own]) => {
      const ids = own.map(({ subject }) => subject.id);
      const message = `The rule ${quote(rule)} is now acknowledged for ${listSome(ids, 3)}.`;
      return { kind: 'other', subject: own[0].subject, message };
    },
  );
}
