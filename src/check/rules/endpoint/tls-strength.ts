import { portOf } from './endpoint-violation';
import {
  cipherWeaknesses,
  isDeprecatedProtocol,
  selectPolicy,
  TLS_VERSIONS,
  TlsVersion,
  versionLabel,
  weakCiphers,
} from '../../../core/tls';
import { Endpoint, EndpointTls } from '../../model/endpoint';

/** What a policy accepts that is weak, as phrases. What is `grave` has a better choice for every client. */
export interface Weaknesses {
  readonly grave: readonly string[];
  readonly mild: readonly string[];
}

export function bestPolicy({ loadBalancerType = 'network' }: EndpointTls): {
  name: string;
  ciphers: readonly string[];
} {
  return selectPolicy('weak-tls', {}, loadBalancerType);
}

export function weaknessesOf(tls: EndpointTls): Weaknesses {
  const { protocols = [], ciphers = [] } = tls;
  const weak = weakCiphers(ciphers);
  const unavoidable = weak.length > 0 ? bestPolicy(tls).ciphers : [];
  const isGrave = (cipher: string) =>
    !unavoidable.includes(cipher) && cipherWeaknesses(cipher).some((weakness) => weakness !== 'CBC');
  const versions = protocols
    .filter(isDeprecatedProtocol)
    .map((protocol) =>
      TLS_VERSIONS.includes(protocol as TlsVersion) ? versionLabel(protocol as TlsVersion) : protocol,
    );
  const kinds = [...new Set(weak.flatMap(cipherWeaknesses))].sort().join(', ');
  const phrases = [
    ...versions,
    ...(weak.length > 0 ? [`${weak.length} weak cipher${weak.length > 1 ? 's' : ''} (${kinds})`] : []),
  ];
  return versions.length > 0 || weak.some(isGrave) ? { grave: phrases, mild: [] } : { grave: [], mild: phrases };
}

export function acceptsMessage(
  endpoint: Endpoint,
  { policy = 'a custom policy', stated }: EndpointTls,
  phrases: readonly string[],
): string {
  const uses = stated ? `uses ${policy}` : `names no security policy, so AWS gives it ${policy}`;
  return `${portOf(endpoint)} ${uses}, which accepts ${phrases.join(', ')}.`;
}

export function betterPolicyFix(tls: EndpointTls): string {
  const { name } = bestPolicy(tls);
  if (tls.policy === name) return 'No Classic policy is stronger; move to a Network Load Balancer.';
  return tls.howToSet?.(name) ?? `Use ${name}.`;
}
