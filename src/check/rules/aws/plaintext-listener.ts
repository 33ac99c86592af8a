import { Rule } from '../../analysis';
import { atEndpoint, endpointName } from '../endpoint/endpoint-violation';

export const plaintextListener: Rule = {
  id: 'plaintext-listener',
  group: 'Weak TLS',
  severity: 'warning',
  summary: 'A listener serves plain HTTP across the internet.',
  explanation:
    'Requests and their credentials can be read and changed on the way, allowlist or not. A listener that only redirects is no finding.',
  remedy: 'Serve HTTPS, and let the HTTP listener redirect to it.',
  *check({ directEndpoints }) {
    for (const endpoint of directEndpoints) {
      const { exposure, listener } = endpoint;
      if (exposure !== 'internet' && exposure !== 'allowlist') continue;
      if (listener?.protocol.value !== 'HTTP' || listener.targetGroups.length === 0) continue;
      yield atEndpoint(endpoint, {
        message: `${endpointName(endpoint)} forwards plain HTTP from the internet.`,
        fix: 'Add an HTTPS listener, and make this one redirect to it.',
      });
    }
  },
};
