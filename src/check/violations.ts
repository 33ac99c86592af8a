// Ways to make and to soften violations, for rules of every kind.
import { Listener, LoadBalancer } from './model/load-balancer';
import { Subject } from './model/subject';
import { portKey } from './model/traffic';
import { Uncertainty } from './model/uncertainty';
import { Key, Problem, RuleOn, Severity, Violation } from './rule';
import { capitalized } from './wording/phrases';
import { describeUncertainty } from './wording/uncertainty';

/** A message may start with a name such as "the listener", and is capitalized here. */
export function violationsOf(subject: Subject, problems: Iterable<Problem>, related?: readonly Subject[]): Violation[] {
  return Array.from(problems, (problem) => ({ ...problem, subject, related, message: capitalized(problem.message) }));
}

/** The rule's own severity if the case is sure, and else a warning. */
export function warningUnless(isSure: boolean): Severity | undefined {
  return isSure ? undefined : 'warning';
}

/** At most a warning, if there is a doubt that its subject is created. */
export function softened(violation: Violation, doubt: Uncertainty | undefined): Violation {
  if (doubt === undefined || violation.severity === 'warning' || violation.severity === 'note') return violation;
  return {
    ...violation,
    severity: 'warning',
    message: `${violation.message} It may not be created: ${describeUncertainty(doubt)}.`,
  };
}

/** The problems of every listener. Those of a listener that may not exist are at most warnings. */
export function* listenerViolations<Balancer extends LoadBalancer>(
  balancers: readonly Balancer[],
  problemsOf: (listener: Balancer['listeners'][number], balancer: Balancer) => Iterable<Problem>,
): Iterable<Violation> {
  for (const balancer of balancers) {
    for (const listener of balancer.listeners) {
      for (const violation of violationsOf(listener.subject, problemsOf(listener, balancer), [balancer.subject])) {
        // The listeners of a Classic Load Balancer share one subject.
        yield softened({ ...violation, key: [...listenerKey(listener), ...violation.key] }, listener.doubt);
      }
    }
  }
}

export function listenerKey({ protocol, port }: Listener): Key {
  return [protocol.value, portKey(port)];
}

/** The same rule, giving at most a warning where a subject that takes part may not be created. */
export function allowingForConditions<Input>(rule: RuleOn<Input>): RuleOn<Input> {
  return {
    ...rule,
    *check(input) {
      for (const violation of rule.check(input)) {
        const conditional = [violation.subject, ...(violation.related ?? [])].find(({ condition }) => condition);
        yield softened(violation, conditional?.condition?.cause);
      }
    },
  };
}
