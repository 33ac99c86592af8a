import { listSome } from '../../core/text';
import { findPolicy, isDeprecatedProtocol, TLS_VERSIONS, TlsVersion, weakCiphers } from '../../core/tls';
import { Effect } from '../change';
import { without } from '../collections';
import { identityOf } from '../model/data';
import { Tls } from '../model/tls';
import { Both, mapBoth } from '../pair';
import { counted, protocolName } from '../wording/phrases';
import { describeUncertainty } from '../wording/uncertainty';

/** The TLS that one side accepts and the other does not. Empty where either side is unknown. */
export interface TlsDifference {
  readonly tlsVersions: readonly string[];
  readonly ciphers: readonly string[];
}

export function tlsOnlyIn(side: Tls | undefined, other: Tls | undefined): TlsDifference {
  if (other && !other.protocols) return { tlsVersions: [], ciphers: [] };
  return {
    tlsVersions: without(side?.protocols ?? [], other?.protocols ?? []),
    ciphers: without(side?.ciphers ?? [], other?.ciphers ?? []).sort(),
  };
}

export function tlsEffect(sides: Both<Tls | undefined>): Effect | undefined {
  const effect = effectOf(sides);
  const key = [sides.before, sides.after].map((tls) => tls && [tls.policy, tls.protocols, tls.ciphers, tls.unknown]);
  return effect && { ...effect, key };
}

function effectOf({ before, after }: Both<Tls | undefined>): Effect | undefined {
  if (!after) {
    return (
      before && {
        kind: 'weaker-tls',
        message: `No longer terminates TLS (it had ${policyName(before)}), so encryption is up to its targets.`,
      }
    );
  }
  if (after.unknown) {
    const isSame =
      before?.unknown && before.policy === after.policy && identityOf(before.written) === identityOf(after.written);
    if (isSame) return undefined;
    const change = before ? `changes from ${policyName(before)}, and ` : '';
    return { kind: 'unknown', message: `Its TLS ${change}cannot be judged: ${describeUncertainty(after.unknown)}.` };
  }
  if (!before) return { kind: 'other', message: `Now terminates TLS, with ${policyName(after)}.` };

  const change =
    before.policy === after.policy
      ? `${policyName(after)} changes`
      : `${policyName(before)} becomes ${policyName(after)}`;
  if (before.unknown) {
    return {
      kind: isStrong(after) ? 'other' : 'unknown',
      message: `What the old policy accepted is not known: ${change}.`,
    };
  }

  const gained = describeOnlyIn(after, before);
  const lost = describeOnlyIn(before, after);
  if (!gained && !lost) {
    return before.policy === after.policy
      ? undefined
      : { kind: 'other', message: `${change}, with the same versions and ciphers.` };
  }
  const sentences = [`${change}.`, gained && `Gains ${gained}.`, lost && `Loses ${lost}.`];
  return { kind: isWeakened({ before, after }) ? 'weaker-tls' : 'other', message: sentences.filter(Boolean).join(' ') };
}

function policyName({ policy = 'an unknown policy' }: Tls): string {
  return policy;
}

function isStrong({ protocols = [], ciphers = [] }: Tls): boolean {
  return !protocols.some(isDeprecatedProtocol) && weakCiphers(ciphers).length === 0;
}

function isWeakened(sides: Both<Tls>): boolean {
  const gained = tlsOnlyIn(sides.after, sides.before);
  // SSL is not in the list, and so comes out below TLS 1.0.
  const { before, after } = mapBoth(sides, ({ protocols = [] }) =>
    protocols.map((each) => TLS_VERSIONS.indexOf(each as TlsVersion)),
  );
  return (
    gained.tlsVersions.some(isDeprecatedProtocol) ||
    Math.min(...after) < Math.min(...before) ||
    Math.max(...after) < Math.max(...before) ||
    weakCiphers(gained.ciphers).length > 0 ||
    without(featuresOf(sides.before), featuresOf(sides.after)).length > 0
  );
}

/** What a policy has that its protocols and ciphers do not show. */
function featuresOf({ policy = '', loadBalancerType }: Tls): string[] {
  const facts = findPolicy(policy, loadBalancerType);
  return [...(facts?.postQuantum ? ['post-quantum key exchange'] : []), ...(facts?.fips ? ['FIPS mode'] : [])];
}

/** Empty if the side has nothing that the other lacks. */
function describeOnlyIn(side: Tls, other: Tls): string {
  const { tlsVersions, ciphers } = tlsOnlyIn(side, other);
  const weak = weakCiphers(ciphers);
  const group = (names: readonly string[], noun: string) =>
    names.length === 0 ? [] : [`${counted(names.length, noun)} (${listSome(names, 3)})`];
  return [
    ...tlsVersions.map(protocolName),
    ...without(featuresOf(side), featuresOf(other)),
    ...group(weak, 'weak cipher'),
    ...group(without(ciphers, weak), 'strong cipher'),
  ].join(', ');
}
