import { Model } from './model';
import { Location, Subject } from './read/inputs';
import { ERRORS_WHERE_DECLARED } from './rules/more-open-than-declared';
import { Rule, Severity, Violation } from './rules/rule';

export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'note'];

/** A violation of one rule, with any acknowledgement applied. */
export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly subject: Subject;
  readonly related: readonly Subject[];
  readonly location: Location;
  readonly message: string;
  readonly fix: string;
  /** The reason, if the finding is acknowledged. It then does not count. */
  readonly acknowledged?: string;
}

/** Runs rules. The gravest findings come first, and the same one never twice. */
export function findingsOf(model: Model, rules: readonly Rule[]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const rule of rules) {
    for (const violation of rule.check(model)) {
      findings.set([rule.id, violation.subject.id, violation.message].join('\n'), findingOf(rule, violation));
    }
  }
  const rank = ({ severity, acknowledged }: Finding) =>
    acknowledged ? SEVERITIES.length : SEVERITIES.indexOf(severity);
  return [...findings.values()].sort(
    (a, b) => rank(a) - rank(b) || compareText(a.subject.id, b.subject.id) || compareText(a.rule, b.rule),
  );
}

function findingOf(rule: Rule, violation: Violation): Finding {
  const { subject, related = [], message, fix } = violation;
  const severity =
    subject.declared && ERRORS_WHERE_DECLARED.includes(rule.id) ? 'error' : (violation.severity ?? rule.severity);
  const acknowledged = [subject, ...related]
    .flatMap(({ acknowledgements }) => acknowledgements)
    .find((each) => each.rule === rule.id && each.reason.trim() !== '')?.reason;
  return {
    rule: rule.id,
    severity,
    subject,
    related,
    message,
    fix,
    acknowledged,
    // Lines are found only for the findings that are shown with one.
    get location() {
      return violation.location ?? subject.location;
    },
  };
}

/** The same order in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
