import { atValue } from './field-violation';
import { LOAD_BALANCER_NAMES } from '../../../core/load-balancing';
import { findPolicy, policyMisspeltAs, UNDOCUMENTED_CLASSIC_POLICIES } from '../../../core/tls';
import { ControllerBalancer } from '../../controllers/balancer';
import { acknowledgedReason } from '../../model/subject';
import { Violation } from '../../rule';
import { warningUnless } from '../../violations';
import { statement } from '../../wording/phrases';
import { betterPolicyFix } from '../endpoint/tls-strength';

/** Security policies that are for another type of load balancer, or are misspelt. */
export function* refusedPolicies(balancer: ControllerBalancer): Iterable<Violation> {
  const { subject, object, type, className, doubt, configuredBy } = balancer;
  // A webhook may turn the Classic Load Balancer of a Service without a class into a Network Load Balancer.
  const mayBecomeNetwork = object.kind === 'Service' && !className && !subject.appliedBy;
  const isTakenForNew = acknowledgedReason('unknown-tls-policy', [
    subject,
    ...configuredBy.map((each) => each.subject),
  ]);

  for (const { policy, tls } of balancer.listeners) {
    const name = policy?.written;
    if (!policy || !tls || tls.protocols || typeof name !== 'string' || name === '') continue;
    if (findPolicy(name)) {
      if (!tls.policy) continue;
      const problem = {
        key: [type],
        message: `${statement(policy, subject)}, which no ${LOAD_BALANCER_NAMES[type]} can use.`,
        fix: betterPolicyFix(tls, balancer),
        severity: warningUnless(!doubt && !(mayBecomeNetwork && findPolicy(name, 'network'))),
      };
      yield atValue(policy, problem, subject);
    } else if (!isTakenForNew && !UNDOCUMENTED_CLASSIC_POLICIES.includes(name)) {
      const meant = policyMisspeltAs(name, type) ?? (mayBecomeNetwork && policyMisspeltAs(name, 'network'));
      if (!meant) continue;
      const problem = {
        message: `${statement(policy, subject)}, and there is no such policy, so AWS refuses the listener.`,
        fix: `Did you mean "${meant}"?`,
        severity: warningUnless(tls.policy !== undefined),
      };
      yield atValue(policy, problem, subject);
    }
  }
}
