import { doubted } from './violations';
import { ApiServer, apiServerOf, HOW_API_SERVERS_ARE_KNOWN } from '../../model/aws/api-servers';
import { Listener, listenerLabel, TLS_PROTOCOLS } from '../../model/aws/load-balancers';
import { backendPorts } from '../../model/aws/target-groups';
import { Rule } from '../rule';

export const noPassthroughListener: Rule = {
  id: 'no-passthrough-listener',
  group: 'Locked out',
  severity: 'error',
  summary: 'Every listener in front of an API server ends TLS, so none is left for client certificates.',
  explanation:
    "A load balancer cannot pass a client's certificate on. Kubelets, kubeadm and `admin.conf` authenticate with one, and arrive as " +
    `anonymous. A TCP listener on another load balancer with the same targets counts.\n\n${HOW_API_SERVERS_ARE_KNOWN}`,
  remedy: 'Keep a `TCP` listener beside the one that ends TLS, and point `controlPlaneEndpoint` at it.',
  *check({ aws }) {
    // The group behind a TCP listener may lack the health check that gave the API server away.
    const apiPorts = new Set(
      aws.loadBalancers.flatMap(({ listeners }) => listeners.flatMap(apiServersBehind)).map(({ port }) => port),
    );
    const leadsToApiServer = (listener: Listener) =>
      apiServersBehind(listener).length > 0 ||
      (mayPassThrough(listener) && listener.backends.flatMap(backendPorts).some((port) => apiPorts.has(port)));
    const balancers = aws.loadBalancers.map((balancer) => ({
      balancer,
      listeners: balancer.listeners.filter(leadsToApiServer),
    }));
    const passthrough = balancers.flatMap(({ listeners }) => listeners.filter(mayPassThrough));
    const served = new Set(passthrough.flatMap(targetNames));
    const mayServeAny = passthrough.some((listener) => targetNames(listener).length === 0);
    for (const { balancer, listeners } of balancers) {
      const ending = listeners.find(({ protocol }) => TLS_PROTOCOLS.includes(protocol));
      if (!ending || balancer.imported || mayServeAny || balancer.listeners.some(hidesItsPort)) continue;
      const names = targetNames(ending);
      if (
        listeners.some(mayPassThrough) ||
        (names.length === 0 ? passthrough.length > 0 : names.some((name) => served.has(name)))
      ) {
        continue;
      }
      const [{ port, isGuess }] = apiServersBehind(ending);
      yield doubted(
        {
          subject: balancer.resource,
          related: [ending.resource],
          severity: isGuess ? 'warning' : undefined,
          message: `The only way to ${isGuess ? 'what looks like an' : 'the'} API server is ${listenerLabel(ending)}, which drops client certificates.`,
          fix: `Add a TCP listener that forwards to port ${port}, for nodes and administrators.`,
        },
        ending.doubt,
      );
    }
  },
};

function apiServersBehind({ backends }: Listener): ApiServer[] {
  return backends.flatMap((backend) => apiServerOf(backend) ?? []);
}

function mayPassThrough({ protocol }: Listener): boolean {
  return protocol === undefined || protocol.startsWith('TCP');
}

function hidesItsPort(listener: Listener): boolean {
  return mayPassThrough(listener) && listener.backends.some((backend) => backendPorts(backend).length === 0);
}

function targetNames({ backends }: Listener): string[] {
  return backends.flatMap(({ targets }) => targets.map(({ name }) => name));
}
