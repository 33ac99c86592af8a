import { ReconciledService } from '../../controllers/service';
import { identityOf } from '../../model/data';
import { Subject } from '../../model/subject';
import { Field } from '../../model/value';
import { Key, Problem, Violation } from '../../rule';
import { describeUncertainty } from '../../wording/uncertainty';

/** A problem with one field. It needs a key only where a rule can find several in that field. */
export type FieldProblem = Omit<Problem, 'key'> & { readonly key?: Key };

/**
 * A violation at a field. It is at most a warning if the object may not be applied.
 *
 * @param subject the object that the field configures, if the field is in another
 */
export function atField({ origin }: Field, problem: FieldProblem, subject = origin.subject): Violation {
  const { message, fix, severity, key = [] } = problem;
  const related = origin.subject === subject ? [] : [origin.subject];
  const doubt = subject.condition?.cause;
  return {
    subject,
    related,
    fix,
    key: [...related.map(({ address }) => address), ...origin.path, ...key],
    message: doubt ? `${message} It may not be applied: ${describeUncertainty(doubt)}.` : message,
    severity: doubt && severity !== 'note' ? 'warning' : severity,
    get location() {
      return origin.subject.locate(origin.path);
    },
  };
}

/** The same, where the field's value is at fault, so that another wrong value is another finding. */
export function atValue(field: Field, problem: FieldProblem, subject?: Subject): Violation {
  return atField(field, { ...problem, key: [identityOf(field.written), ...(problem.key ?? [])] }, subject);
}

/** Whether only one controller can get the Service, and its source code shows what it refuses. Auto Mode's is not public. */
export function isRefusalSure({ controller, rival }: ReconciledService): boolean {
  return controller !== 'auto-mode' && rival === undefined;
}
