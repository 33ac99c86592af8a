import { Rule } from '../rule';

export const plaintextListener: Rule = {
  id: 'plaintext-listener',
  group: 'Weak TLS',
  severity: 'warning',
  summary: 'A listener serves plain HTTP across the internet.',
  explanation:
    'Requests and their credentials can be read and changed on the way, allowlist or not. A listener that only redirects is no finding.',
  remedy: 'Serve HTTPS, and let the HTTP listener redirect to it.',
  *check({ aws }) {
    for (const { subject, related, exposure, listener, port } of aws.endpoints) {
      if (
        listener?.protocol !== 'HTTP' ||
        listener.backends.length === 0 ||
        (exposure !== 'internet' && exposure !== 'allowlist')
      ) {
        continue;
      }
      yield {
        subject,
        related,
        message: `${port === undefined ? 'A listener' : `Port ${port}`} forwards plain HTTP from the internet.`,
        fix: 'Add an HTTPS listener, and make this one redirect to it.',
      };
    }
  },
};
