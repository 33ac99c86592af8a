// Names what changes in the pods behind an endpoint. Any of their values may be a secret, so none is shown.
import { Counterparts } from './counterparts';
import { FieldDifference, fieldDifferences } from './fields';
import { listSome } from '../../core/text';
import { Change } from '../change';
import { unique } from '../collections';
import { allOf } from '../pair';

/** How many fields of one subject are named. */
const MOST_FIELDS = 10;

export function applicationChanges(counterparts: Counterparts): Change[] {
  return allOf(counterparts).flatMap(({ before, after }): Change[] => {
    const { subject, application } = (after ?? before)!;
    if (!application) return [];
    if (!before || !after) {
      const user = application.usedBy.find(counterparts.isOnBothSides);
      const message = `This ${subject.type}, which ${user?.id} uses, is ${after ? 'new' : 'removed'}.`;
      return user ? [{ kind: 'application', subject, message }] : [];
    }
    if (!before.application) return [];

    const settings = { before: before.application.settings, after: application.settings };
    const names = unique(fieldDifferences(settings, counterparts.identify).map(nameOfField));
    const message = `It changes in ${listSome(names, MOST_FIELDS)}. The effect on access is not worked out.`;
    return names.length > 0 ? [{ kind: 'application', subject, message }] : [];
  });
}

/** Without the positions of the words in a list. */
function nameOfField({ path }: FieldDifference): string {
  return path.filter((step) => !/^\d+$/.test(String(step))).join('.');
}
