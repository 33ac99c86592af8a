import { Model } from '../model';
import { Location, Subject } from '../read/inputs';

export type Severity = 'error' | 'warning' | 'note';
export type RuleGroup =
  'Exposed' | 'Locked out' | 'Weak TLS' | 'Will not deploy' | 'Silently ignored' | 'kubeadm' | 'Unknown';

/** What a rule found. */
export interface Violation {
  readonly subject: Subject;
  /** Other subjects that take part, such as the security group of an open load balancer. An acknowledgement on one counts. */
  readonly related?: readonly Subject[];
  /** The cause, with the value. */
  readonly message: string;
  readonly fix: string;
  /** Lower than the rule's, where the fact behind this case is unconfirmed. */
  readonly severity?: Severity;
  /** More exact than the subject's. */
  readonly location?: Location;
}

/** One kind of mistake. Its page under docs/rules/ is generated from these fields. */
export interface Rule {
  /** Permanent, and the name of its file. */
  readonly id: string;
  readonly group: RuleGroup;
  readonly severity: Severity;
  /** One sentence. */
  readonly summary: string;
  /** What happens and why, in Markdown. */
  readonly explanation: string;
  /** How to put it right, in Markdown. */
  readonly remedy: string;
  check(model: Model): Iterable<Violation>;
}
