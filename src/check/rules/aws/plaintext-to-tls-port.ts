import { API_SERVER_PORT } from '../../../core/load-balancing';
import { Rule } from '../../analysis';
import { Listener, targetPortsOf, terminatesTls } from '../../model/load-balancer';
import { HTTPS_PORT, KUBELET_PORT } from '../../model/traffic';
import { Problem } from '../../rule';
import { listenerViolations, warningUnless } from '../../violations';
import { listenerName } from '../../wording/phrases';

const TLS_PORTS = [API_SERVER_PORT, KUBELET_PORT, HTTPS_PORT];
const USUALLY_TLS_PORT = 8443;

export const plaintextToTlsPort: Rule = {
  id: 'plaintext-to-tls-port',
  group: 'Locked out',
  severity: 'error',
  summary: 'A listener decrypts connections and sends them in plain to a port that expects TLS.',
  explanation:
    'Behind a TLS listener, a `TCP` target group gets plaintext, as an `HTTP` one does behind any listener. A TCP health check still ' +
    `passes, and every request fails. Ports ${TLS_PORTS.join(', ')} are taken to speak TLS; for ${USUALLY_TLS_PORT} this is a warning.`,
  remedy: 'Give the target group the protocol `TLS` or `HTTPS`, or pass TLS through with a `TCP` listener.',
  check: ({ loadBalancers }) => listenerViolations(loadBalancers, problems),
};

function* problems(listener: Listener): Iterable<Problem> {
  const incoming = listener.protocol.value;
  for (const group of listener.targetGroups) {
    const outgoing = group.protocol.value;
    const isPlain = outgoing === 'HTTP' || (outgoing === 'TCP' && terminatesTls(incoming));
    if (!isPlain) continue;
    for (const port of targetPortsOf(group).filter((each) => TLS_PORTS.includes(each) || each === USUALLY_TLS_PORT)) {
      yield {
        key: [outgoing, port],
        message: `${listenerName(listener)} sends plain ${outgoing} to port ${port}, which expects TLS.`,
        fix: `Set the protocol towards the targets to ${terminatesTls(incoming) ? incoming : 'HTTPS'}.`,
        severity: warningUnless(port !== USUALLY_TLS_PORT),
      };
    }
  }
}
