import { Field } from '../../model/kubernetes/field';
import { Service } from '../../model/kubernetes/service';
import { Manifest } from '../../read/inputs';
import { Severity, Violation } from '../rule';

export interface Said {
  readonly message: string;
  readonly fix: string;
  readonly severity?: Severity;
}

/** A violation at a field, of its own manifest or of one that it configures. It is at most a warning if that may not be applied. */
export function atField(field: Field, { message, fix, severity }: Said, subject: Manifest = field.manifest): Violation {
  const condition = subject.appliedBy?.condition;
  return {
    subject,
    fix,
    related: field.manifest === subject ? [] : [field.manifest],
    message: condition ? `${message} It may not be applied: ${condition.reason}.` : message,
    severity: condition && severity !== 'note' ? 'warning' : severity,
    get location() {
      return field.manifest.locate(...field.path);
    },
  };
}

export function warningUnless(isSure: boolean): Severity | undefined {
  return isSure ? undefined : 'warning';
}

/** Whether the Service surely meets a controller whose source shows what it refuses. Auto Mode's is closed. */
export function isRefusalSure({ controller, rival }: Service): boolean {
  return controller !== 'auto-mode' && rival === undefined;
}

/** A phrase as the start of a sentence. */
export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
