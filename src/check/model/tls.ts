import { isAbsent, textOf, whyUnknown } from './data';
import type { Uncertainty } from './uncertainty';
import type { Field } from './value';
import type { LoadBalancerType } from '../../core/load-balancing';
import { AWS_DEFAULT_POLICY, findPolicy, UNDOCUMENTED_CLASSIC_POLICIES } from '../../core/tls';

/** The TLS that a listener terminates. Its origin is where another policy would be named. */
export interface Tls extends Field {
  /** It decides the policies to choose from. */
  readonly loadBalancerType: LoadBalancerType;
  /** The policy in effect, the default included. Absent if unknown. */
  readonly policy?: string;
  /** Whether the input names the policy. */
  readonly isStated: boolean;
  /** Absent if unknown, as `ciphers` then is. */
  readonly protocols?: readonly string[];
  readonly ciphers?: readonly string[];
  /** Why the protocols are unknown. */
  readonly unknown?: Uncertainty;
}

/** The TLS of a listener that names one of AWS's policies, or none. */
export function predefinedTls({ origin, written }: Field, loadBalancerType: LoadBalancerType): Tls {
  const policy = textOf(written, AWS_DEFAULT_POLICY);
  const tls = { origin, written, loadBalancerType, policy, isStated: !isAbsent(written) };
  if (policy === undefined) return { ...tls, unknown: whyUnknown(written) };

  const facts = findPolicy(policy, loadBalancerType);
  if (facts) return { ...tls, protocols: facts.protocols, ciphers: facts.ciphers };
  const kind = UNDOCUMENTED_CLASSIC_POLICIES.includes(policy) ? 'undocumented-policy' : 'unlisted-policy';
  return { ...tls, unknown: { kind, policy } };
}

/** The same listener's TLS, where its policy may not be the one in effect. */
export function unknownTls({ origin, written, loadBalancerType, isStated }: Tls, unknown: Uncertainty): Tls {
  return { origin, written, loadBalancerType, isStated, unknown };
}
