// Services that pass the internet's requests to a load balancer's private addresses.
import { Path } from './path';
import { exactly, INTERNET, perhaps } from './peer-set';
import { Listener, LoadBalancer, ProxyService } from '../model/load-balancer';
import { Uncertainty } from '../model/uncertainty';

/** Those that use a listener, or may. */
export function proxiesFor({ proxies = [] }: LoadBalancer, { subject, port }: Listener): ProxyService[] {
  return proxies.filter(
    ({ listener = subject, ports }) =>
      listener === subject && (!ports || port.value === undefined || ports.includes(port.value)),
  );
}

export function proxyDoubt({ subject, service }: ProxyService): Uncertainty {
  return { kind: 'proxy', proxy: subject.id, service };
}

/**
 * Security groups see the proxy and never its clients, and whom the proxy itself turns away is not read.
 * So anyone may come this way, and nobody surely does. An unrecognised referrer makes no path.
 */
export function proxiedPaths(balancer: LoadBalancer, listener: Listener): Path[] {
  return proxiesFor(balancer, listener)
    .filter(({ service }) => service)
    .map((proxy) => ({ kind: 'doubt', passes: perhaps(exactly(INTERNET), proxyDoubt(proxy)) }));
}
