import { cipherWeaknesses, isDeprecatedProtocol, versionLabel, weakCiphers } from './ciphers';
import { POLICY_PREFIX, tlsPolicies, TlsPolicyFacts } from './table';
import { PerimeterError } from '../errors';
import { LOAD_BALANCER_NAMES, LoadBalancerType } from '../load-balancing';
import { nearest } from '../nearest';
import { quote } from '../text';

/** The policies that a listener of this type can select, or of any type. */
export function policiesFor(type?: LoadBalancerType): TlsPolicyFacts[] {
  return tlsPolicies().filter(({ types }) => (type ? types.includes(type) : types.length > 0));
}

/** Without `type`, this searches every policy, including those that no listener can select. */
export function findPolicy(name: string, type?: LoadBalancerType): TlsPolicyFacts | undefined {
  return tlsPolicies().find((policy) => policy.name === name && (!type || policy.types.includes(type)));
}

/** The name that a misspelt one most likely means, with or without its prefix. */
export function nearestPolicyName(name: string, type?: LoadBalancerType, maxEdits?: number): string | undefined {
  const names = policiesFor(type).map((policy) => policy.name.slice(POLICY_PREFIX.length));
  const shortened = name.trim().slice(0, 200);
  const withoutPrefix = shortened.replace(/^ELB[a-z]*-/i, '');
  const found = nearest(withoutPrefix, names, maxEdits);
  return found && POLICY_PREFIX + found;
}

const MOST_TYPING_ERRORS = 3;

/**
 * The policy that a name outside the table surely means: it lacks AWS's prefix, or is a few characters from a policy of the same date.
 * Any other name may be newer than the table.
 */
export function policyMisspeltAs(name: string, type: LoadBalancerType): string | undefined {
  const near = nearestPolicyName(name, type, MOST_TYPING_ERRORS);
  const date = /\d{4}-\d\d$/.exec(name)?.[0] ?? '';
  const isMisspelt = !name.startsWith(POLICY_PREFIX) || near?.endsWith(date);
  return isMisspelt ? (near ?? nearestPolicyName(name, type)) : undefined;
}

/** Like `findPolicy`, but refuses a name that is unknown or belongs to another type. */
export function requirePolicy(where: string, name: string, type?: LoadBalancerType): TlsPolicyFacts {
  const policy = findPolicy(name, type);
  if (policy) return policy;
  const other = findPolicy(name);
  if (other && type) {
    const owners = other.types.map((owner) => LOAD_BALANCER_NAMES[owner]).join(' or ');
    const why = owners ? `it needs the type ${owners}` : 'AWS uses it towards targets only';
    throw new PerimeterError('tls-policy-wrong-type', {
      where,
      problem: `No ${LOAD_BALANCER_NAMES[type]} can use ${quote(name)}; ${why}.`,
      fix: 'Use TlsPolicy.recommended() or TlsPolicy.satisfying(), which choose for the type.',
    });
  }
  throw new PerimeterError('tls-policy-unknown', {
    where,
    problem: `${quote(name)} is not a known security policy.`,
    fix: `Did you mean "${nearestPolicyName(String(name), type)}"? For one that AWS has added since, use TlsPolicy.unlisted.`,
  });
}

/** What is weak about a policy, as phrases that follow "accepts". Empty for a strong one. */
export function policyWeaknesses({ protocols, ciphers }: Pick<TlsPolicyFacts, 'protocols' | 'ciphers'>): string[] {
  const weak = weakCiphers(ciphers);
  const kinds = [...new Set(weak.flatMap(cipherWeaknesses))].sort().join(', ');
  const weaknesses = protocols.filter(isDeprecatedProtocol).map(versionLabel);
  if (weak.length > 0) weaknesses.push(`${weak.length} weak cipher${weak.length > 1 ? 's' : ''} (${kinds})`);
  return weaknesses;
}
