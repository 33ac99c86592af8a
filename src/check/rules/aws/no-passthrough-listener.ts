import { doubted } from './violations';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { Listener, listenerLabel, TLS_PROTOCOLS } from '../../model/aws/load-balancers';
import { backendPorts } from '../../model/aws/target-groups';
import { Rule } from '../rule';

export const noPassthroughListener: Rule = {
  id: 'no-passthrough-listener',
  group: 'Locked out',
  severity: 'error',
  summary: 'Every listener in front of an API server ends TLS, so none is left for client certificates.',
  explanation: 'A load balancer cannot pass a client\'s certificate on. Kubelets, kubeadm and `admin.conf` authenticate with one, and arrive as '
    + `anonymous. A target on port ${API_SERVER_PORT} is taken for an API server. A TCP listener on another load balancer with the same targets counts.`,
  remedy: 'Keep a `TCP` listener beside the one that ends TLS, and point `controlPlaneEndpoint` at it.',
  * check({ aws }) {
    const balancers = aws.loadBalancers.map((balancer) => ({ balancer, listeners: balancer.listeners.filter(leadsToApiServer) }));
    const passthrough = balancers.flatMap(({ listeners }) => listeners.filter(mayPassThrough));
    const served = new Set(passthrough.flatMap(targetNames));
    const mayServeAny = passthrough.some((listener) => targetNames(listener).length === 0);
    for (const { balancer, listeners } of balancers) {
      const ending = listeners.find(({ protocol }) => TLS_PROTOCOLS.includes(protocol));
      if (!ending || balancer.imported || mayServeAny || balancer.listeners.some(hidesItsPort)) continue;
      const names = targetNames(ending);
      if (listeners.some(mayPassThrough) || (names.length === 0 ? passthrough.length > 0 : names.some((name) => served.has(name)))) continue;
      yield doubted({
        subject: balancer.resource,
        related: [ending.resource],
        message: `The only way to the API server is ${listenerLabel(ending)}, which drops client certificates.`,
        fix: `Add a TCP listener that forwards to port ${API_SERVER_PORT}, for nodes and administrators.`,
      }, ending.doubt);
    }
  },
};

function leadsToApiServer({ backends }: Listener): boolean {
  return backends.some((backend) => backendPorts(backend).includes(API_SERVER_PORT));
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
