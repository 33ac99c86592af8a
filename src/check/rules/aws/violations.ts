import { Listener, LoadBalancer } from '../../model/aws/load-balancers';
import { Subject } from '../../read/inputs';
import { Severity, Violation } from '../rule';

/** What is wrong and how to fix it. The severity is lowered where the fact behind it is unconfirmed. */
export type Problem = readonly [message: string, fix: string, severity?: Severity];

/** A clause as the start of a sentence. */
export function capitalized(clause: string): string {
  return clause[0].toUpperCase() + clause.slice(1);
}

export function violationsOf(subject: Subject, problems: Iterable<Problem>, related?: readonly Subject[]): Violation[] {
  return Array.from(problems, ([message, fix, severity]) => ({
    subject,
    related,
    message: capitalized(message),
    fix,
    severity,
  }));
}

/** The problems of every listener. Those of a listener that may not exist are at most warnings. */
export function listenerViolations(
  balancers: readonly LoadBalancer[],
  problemsOf: (listener: Listener, balancer: LoadBalancer) => Iterable<Problem>,
): Violation[] {
  return balancers.flatMap((balancer) =>
    balancer.listeners.flatMap((listener) =>
      violationsOf(listener.resource, problemsOf(listener, balancer), [balancer.resource]).map((violation) =>
        doubted(violation, listener.doubt),
      ),
    ),
  );
}

/** At most a warning, if there is a doubt. */
export function doubted(violation: Violation, doubt: string | undefined): Violation {
  if (doubt === undefined || violation.severity === 'warning' || violation.severity === 'note') return violation;
  return { ...violation, severity: 'warning', message: `${violation.message} It may not be created: ${doubt}.` };
}
