import { listenerViolations, Problem } from './violations';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { Listener, listenerLabel, TLS_PROTOCOLS } from '../../model/aws/load-balancers';
import { backendPorts } from '../../model/aws/target-groups';
import { HTTPS_PORT, KUBELET_PORT } from '../../model/aws/traffic';
import { Rule } from '../rule';

const TLS_PORTS = [API_SERVER_PORT, KUBELET_PORT, HTTPS_PORT];
const USUALLY_TLS_PORT = 8443;
const ENCRYPTED: Record<string, string | undefined> = { TLS: 'TLS', SSL: 'SSL', HTTPS: 'HTTPS', HTTP: 'HTTPS' };

export const plaintextToTlsPort: Rule = {
  id: 'plaintext-to-tls-port',
  group: 'Locked out',
  severity: 'error',
  summary: 'A listener decrypts connections and sends them in plain to a port that expects TLS.',
  explanation:
    'Behind a TLS listener, a `TCP` target group gets plaintext, as an `HTTP` one does behind any listener. A TCP health check still ' +
    `passes, and every request fails. Ports ${TLS_PORTS.join(', ')} are taken to speak TLS; for ${USUALLY_TLS_PORT} this is a warning.`,
  remedy: 'Give the target group the protocol `TLS` or `HTTPS`, or pass TLS through with a `TCP` listener.',
  check: ({ aws }) => listenerViolations(aws.loadBalancers, problems),
};

function* problems(listener: Listener): Iterable<Problem> {
  for (const backend of listener.backends) {
    if (backend.protocol !== 'HTTP' && !(backend.protocol === 'TCP' && TLS_PROTOCOLS.includes(listener.protocol))) {
      continue;
    }
    for (const port of backendPorts(backend).filter((each) => TLS_PORTS.includes(each) || each === USUALLY_TLS_PORT)) {
      yield [
        `${listenerLabel(listener)} sends plain ${backend.protocol} to port ${port}, which expects TLS.`,
        `Set the protocol towards the targets to ${ENCRYPTED[listener.protocol!] ?? 'HTTPS'}.`,
        port === USUALLY_TLS_PORT ? 'warning' : undefined,
      ];
    }
  }
}
