import { checked, CheckInput } from '../../support/check';

/** Like `findingsIn`, without the lines, which take longer to find than the findings. */
export function found(input: CheckInput, onlyRule?: string) {
  return checked(input)
    .findings.filter(({ rule }) => onlyRule === undefined || rule === onlyRule)
    .map(({ rule, severity, subject, message, acknowledged }) => ({
      rule,
      severity,
      resource: subject.id,
      message,
      acknowledged,
    }));
}
