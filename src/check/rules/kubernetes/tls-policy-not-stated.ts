import { atField } from './field-violation';
import { AWS_DEFAULT_POLICY } from '../../../core/tls';
import { labelOf } from '../../model/kubernetes/field';
import { betterPolicyFix } from '../endpoint/tls-strength';
import { Rule } from '../rule';

export const tlsPolicyNotStated: Rule = {
  id: 'tls-policy-not-stated',
  group: 'Weak TLS',
  severity: 'warning',
  summary: 'A listener of EKS Auto Mode names no security policy.',
  explanation: `Auto Mode does not document its default. That of the other controllers is \`${AWS_DEFAULT_POLICY}\`, which \`weak-tls\` reports.`,
  remedy: 'Name a policy, and check the listener once it is deployed.',
  *check({ kubernetes }) {
    for (const { manifest, listeners } of kubernetes.balancers.filter(({ controller }) => controller === 'auto-mode')) {
      const { tls, policy } = listeners.find((listener) => listener.tls?.howToSet && !listener.tls.stated) ?? {};
      if (!tls || !policy) continue;
      const message = `${labelOf(policy, manifest)} is not set, so it probably gets ${AWS_DEFAULT_POLICY}, which accepts TLS 1.0.`;
      yield atField(policy, { message, fix: betterPolicyFix(tls) }, manifest);
    }
  },
};
