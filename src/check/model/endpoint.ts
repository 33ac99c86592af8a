import { AddressSet } from '../../core/addresses';
import { LoadBalancerType } from '../../core/load-balancing';
import { Subject } from '../read/inputs';

export type EndpointKind = 'eks' | 'nlb' | 'alb' | 'classic' | 'service' | 'ingress' | 'gateway';
export type Exposure = 'private' | 'allowlist' | 'internet' | 'unknown';

/** A source that is not a known set of addresses. */
export interface NamedSource {
  readonly kind: 'security-group' | 'prefix-list' | 'elastic-ip' | 'vpc' | 'unknown';
  /** For people, and equal on both sides of a diff if the source is the same. */
  readonly name: string;
}

/** Who gets through the whole path to an endpoint. */
export interface Sources {
  /** Surely admitted. */
  readonly addresses: AddressSet;
  readonly named: readonly NamedSource[];
}

/** The TLS that an endpoint terminates. */
export interface EndpointTls {
  /** The policy in effect, the unstated default included. Absent if unknown. */
  readonly policy?: string;
  /** Whether the input names the policy. */
  readonly stated: boolean;
  /** Absent if unknown. */
  readonly protocols?: readonly string[];
  readonly ciphers?: readonly string[];
  /** The type of load balancer that terminates it, which decides the policies to choose from. */
  readonly loadBalancerType?: LoadBalancerType;
  /** Why the protocols are unknown, as a clause. */
  readonly unknown?: string;
  /** How to give the endpoint another policy, as a sentence. */
  readonly howToSet?: (policy: string) => string;
}

/** One listening port. `subject.id` and `port` identify it; an EKS cluster is one endpoint. */
export interface Endpoint {
  readonly subject: Subject;
  readonly kind: EndpointKind;
  /** Absent if unknown. */
  readonly port?: number;
  /** Absent if unknown. */
  readonly internetFacing?: boolean;
  readonly exposure: Exposure;
  readonly sources: Sources;
  /** Why the sources may be other than they say, as clauses. Empty if they are exact. */
  readonly unknowns: readonly string[];
  /** Absent where the endpoint does not terminate TLS, or its TLS cannot be chosen. */
  readonly tls?: EndpointTls;
  /** What it forwards to, by name. */
  readonly targets: readonly string[];
  /** Others that take part, such as its listener and security groups. An acknowledgement on one counts. */
  readonly related?: readonly Subject[];
  /** Why it may not exist at all, as a clause. No finding about it is then an error. */
  readonly conditional?: string;
  /** How to resolve `unknowns`, as a sentence, where giving a parameter does not. */
  readonly howToSettle?: string;
  /** For an unknown exposure: what holds a rule for every address that may apply to it. */
  readonly mayBeOpenedBy?: Subject;
  /** For an endpoint that is open to the internet: what opens it and how to close it, each as a sentence. */
  readonly opening?: { readonly cause: string; readonly fix: string };
}
