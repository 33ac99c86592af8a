import { doubted, Problem, violationsOf } from './violations';
import { API_SERVER_PORT, API_SERVER_READY_PATH } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { apiServerOf, HOW_API_SERVERS_ARE_KNOWN } from '../../model/aws/api-servers';
import { whyUnchecked, whyUndelivered } from '../../model/aws/delivery';
import { backendsOf, LoadBalancer } from '../../model/aws/load-balancers';
import { Backend, backendPorts, successRanges } from '../../model/aws/target-groups';
import { isAbsent, numberOf } from '../../model/values';
import { Rule } from '../rule';

/** What an API server tells anyone, without credentials. */
const ANONYMOUS_PATH = /^\/(healthz|livez|readyz|version)(\/?$|\?)/;
const USE_READYZ = `Check it with HTTPS on ${API_SERVER_READY_PATH}, or with TCP.`;

export const healthCheckFails: Rule = {
  id: 'health-check-fails',
  group: 'Locked out',
  severity: 'error',
  summary: 'A health check can never pass.',
  explanation:
    "Checks come from the load balancer's own addresses and need a rule for their own port. An HTTP check cannot pass on a port " +
    'that speaks TLS. An API server refuses anonymous requests for all but a few paths, ' +
    "and cannot read a proxy protocol header. A Classic Load Balancer's SSL and HTTPS checks are reported to share no cipher with the API " +
    'server of Kubernetes 1.30 and later, which is a warning.\n\n' +
    `A Network Load Balancer with no healthy target sends traffic to all of them, so this can go unnoticed until one is down.\n\n${HOW_API_SERVERS_ARE_KNOWN}`,
  remedy: `Admit the load balancer on the health check's port. ${USE_READYZ.replace('it', 'an API server')}`,
  *check({ aws: { catalog, loadBalancers } }) {
    for (const balancer of loadBalancers) {
      for (const { listener, backend } of backendsOf(balancer)) {
        if (!backend.resource) continue;
        const problems = [...probeProblems(balancer, backend)];
        for (const target of backend.targets.filter(({ doubt }) => !doubt)) {
          const why = whyUnchecked(catalog, balancer, backend, target);
          // A target that gets no traffic either is reported once, as that.
          if (!why || whyUndelivered(catalog, balancer, listener, backend, target)) continue;
          problems.push([
            `Health checks cannot reach target ${target.name}: ${why}.`,
            'Let the load balancer reach the target on that port too.',
          ]);
        }
        yield* violationsOf(backend.resource, problems, [balancer.resource]).map((violation) =>
          doubted(violation, listener.doubt),
        );
      }
    }
  },
};

function* probeProblems({ type }: LoadBalancer, backend: Backend): Iterable<Problem> {
  const { health, protocol, proxyProtocol } = backend;
  const trafficPorts = backendPorts(backend);
  const apiServer = apiServerOf(backend);
  if (proxyProtocol && apiServer) {
    const message = `Proxy protocol is on, and an API server on port ${apiServer.port} cannot read its header.`;
    yield [message, 'Turn proxy protocol off.', apiServer.isGuess ? 'warning' : undefined];
  }
  if (!health) return;

  const ports = isAbsent(health.port) ? trafficPorts : [numberOf(health.port)];
  const isApiServer = ports.includes(API_SERVER_PORT) || (apiServer !== undefined && ports.includes(apiServer.port));
  const mayAccept = (...codes: number[]) =>
    successRanges(health)?.some(({ min, max }) => codes.some((code) => min <= code && code <= max)) ?? true;
  const speaksTls = ['TLS', 'HTTPS', 'SSL'].includes(protocol!) && ports.some((port) => trafficPorts.includes(port!));
  if (health.protocol === 'HTTP' && (isApiServer || speaksTls) && !mayAccept(400)) {
    yield [
      `The health check sends plain HTTP to port ${ports[0]}, which speaks TLS.`,
      isApiServer ? USE_READYZ : "Set the health check's protocol to HTTPS.",
    ];
  }
  if (!isApiServer) return;
  if (
    health.protocol === 'HTTPS' &&
    health.path !== undefined &&
    !ANONYMOUS_PATH.test(health.path) &&
    !mayAccept(401, 403)
  ) {
    yield [
      `The health check asks for ${quote(health.path)}, which an API server refuses to anonymous clients.`,
      USE_READYZ,
    ];
  }
  if (type === 'classic' && (health.protocol === 'SSL' || health.protocol === 'HTTPS')) {
    yield [
      `A Classic ${health.protocol} health check shares no cipher with the API server of Kubernetes 1.30 or later.`,
      'Check it with TCP.',
      'warning',
    ];
  }
}
