import { portOf } from './endpoint-violation';
import { Rule } from '../rule';

export const unknownTlsPolicy: Rule = {
  id: 'unknown-tls-policy',
  group: 'Unknown',
  severity: 'warning',
  summary: "The protocols and ciphers of a listener's security policy are not known.",
  explanation:
    "The name is not in this release's table, so it is misspelt, very old, or newer than the release. " +
    'Where the name itself is unknown, as a parameter without a value is, this is only a note.',
  remedy:
    'Check the name against `kube-perimeter policies`. For a policy that AWS has added since, acknowledge this rule with the reason.',
  *check({ endpoints }) {
    for (const endpoint of endpoints) {
      const { subject, related, tls } = endpoint;
      if (!tls || tls.protocols) continue;
      yield {
        subject,
        related,
        message: `${portOf(endpoint)} has TLS that cannot be judged: ${tls.unknown ?? 'its policy is not known'}.`,
        fix: tls.policy
          ? 'Use a policy that kube-perimeter policies lists.'
          : (endpoint.howToSettle ?? 'Give the missing value with --parameter, or write the name out.'),
        severity: tls.policy ? undefined : 'note',
      };
    }
  },
};
