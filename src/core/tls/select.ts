import { TLS_VERSIONS, TlsVersion, versionLabel, weakCiphers } from './ciphers';
import { policiesFor } from './lookup';
import { tlsPolicies, TlsPolicyFacts } from './table';
import { PerimeterError } from '../errors';
import { LOAD_BALANCER_NAMES, LoadBalancerType } from '../load-balancing';
import { nearest } from '../nearest';
import { once } from '../once';
import { quote } from '../text';

/** What a security policy must offer. */
export interface TlsRequirements {
  /**
   * The oldest protocol that the policy accepts: it accepts this one, and none before it.
   *
   * @default TlsVersion.TLS_1_2
   */
  readonly minimumVersion?: TlsVersion;

  /**
   * Whether the policy uses the FIPS 140 validated module.
   *
   * @default false
   */
  readonly fips?: boolean;

  /**
   * True requires hybrid post-quantum key exchange, and false excludes it. Other clients connect either way.
   *
   * @default - preferred where the policies are otherwise equal
   */
  readonly postQuantum?: boolean;

  /**
   * Ciphers that your clients need, by their OpenSSL names, such as `ECDHE-RSA-AES128-SHA256`.
   *
   * @default - none in particular
   */
  readonly requiredCiphers?: string[];
}

interface Condition {
  readonly text: string;
  readonly holds: (policy: TlsPolicyFacts) => boolean;
}

const knownCiphers = once(() => new Set(tlsPolicies().flatMap(({ ciphers }) => ciphers)));

/** Refuses a version or cipher that no policy of any type has. */
export function validateRequirements(where: string, { minimumVersion, requiredCiphers = [] }: TlsRequirements): void {
  if (minimumVersion !== undefined && !TLS_VERSIONS.includes(minimumVersion)) {
    throw new PerimeterError('tls-requirement-unknown', {
      where,
      problem: `minimumVersion is ${quote(minimumVersion)}.`,
      fix: 'Use a TlsVersion, such as TlsVersion.TLS_1_2.',
    });
  }
  for (const cipher of requiredCiphers.filter((name) => !knownCiphers().has(name))) {
    throw new PerimeterError('tls-requirement-unknown', {
      where,
      problem: `No security policy has the cipher ${quote(cipher)}.`,
      fix: `Use its OpenSSL name; did you mean "${nearest(openSslSpelling(String(cipher)), knownCiphers())}"?`,
    });
  }
}

/** Brings an IANA name, as Go and Java print it, near enough to OpenSSL's for a suggestion. */
function openSslSpelling(cipher: string): string {
  if (!cipher.includes('_WITH_')) return cipher;
  return cipher
    .replace(/^TLS_(RSA_)?|WITH_|CBC_/g, '')
    .replace('AES_', 'AES')
    .replace(/_/g, '-');
}

/** Every policy that meets the requirements, best first. */
export function matchingPolicies(
  requirements: TlsRequirements,
  candidates: readonly TlsPolicyFacts[],
): TlsPolicyFacts[] {
  return policiesMeeting(conditionsOf(requirements), candidates).sort(compareForSelection);
}

/** The best policy that meets the requirements. With none, the error names the requirements that conflict. */
export function selectPolicy(where: string, requirements: TlsRequirements, type: LoadBalancerType): TlsPolicyFacts {
  validateRequirements(where, requirements);
  const candidates = policiesFor(type);
  const [best] = matchingPolicies(requirements, candidates);
  if (best) return best;

  // Narrow the error down: drop each condition without which there is still no match.
  let conflict = conditionsOf(requirements);
  for (const condition of [...conflict].reverse()) {
    const others = conflict.filter((other) => other !== condition);
    if (policiesMeeting(others, candidates).length === 0) conflict = others;
  }
  throw new PerimeterError('tls-policy-no-match', {
    where,
    problem: `No ${LOAD_BALANCER_NAMES[type]} policy has ${conflict.map(({ text }) => text).join(' together with ')}.`,
    fix: `Change ${conflict.length > 1 ? 'one of these requirements' : 'that requirement'}${type === 'classic' ? ', or use a Network Load Balancer' : ''}.`,
  });
}

function conditionsOf({
  minimumVersion = TlsVersion.TLS_1_2,
  fips = false,
  postQuantum,
  requiredCiphers = [],
}: TlsRequirements): Condition[] {
  return [
    {
      text: `minimumVersion ${versionLabel(minimumVersion)}`,
      holds: (policy) => policy.protocols[0] === minimumVersion,
    },
    { text: `fips: ${fips}`, holds: (policy) => policy.fips === fips },
    {
      text: `postQuantum: ${postQuantum}`,
      holds: (policy) => postQuantum === undefined || policy.postQuantum === postQuantum,
    },
    ...requiredCiphers.map((cipher): Condition => ({
      text: `the cipher ${cipher}`,
      holds: (policy) => policy.ciphers.includes(cipher),
    })),
  ];
}

function policiesMeeting(conditions: readonly Condition[], candidates: readonly TlsPolicyFacts[]): TlsPolicyFacts[] {
  return candidates.filter((policy) => !policy.byNameOnly && conditions.every(({ holds }) => holds(policy)));
}

/** Negative when `a` is the better choice. */
export function compareForSelection(a: TlsPolicyFacts, b: TlsPolicyFacts): number {
  const hasTls13 = (policy: TlsPolicyFacts) => Number(policy.protocols.includes(TlsVersion.TLS_1_3));
  return (
    a.edition - b.edition ||
    weakCiphers(a.ciphers).length - weakCiphers(b.ciphers).length ||
    hasTls13(b) - hasTls13(a) ||
    Number(b.postQuantum) - Number(a.postQuantum)
  );
}
