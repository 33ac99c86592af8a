import { Effect } from './change';
import { Both, without } from './pair';
import { listSome } from '../../core/text';
import { findPolicy, isDeprecatedProtocol, TLS_VERSIONS, TlsVersion, versionLabel, weakCiphers } from '../../core/tls';
import { EndpointTls } from '../model/endpoint';

/** The TLS that one side accepts and the other does not. Empty where either side is unknown. */
export interface TlsDifference {
  readonly tlsVersions: readonly string[];
  readonly ciphers: readonly string[];
}

export function tlsOnlyIn(side: EndpointTls | undefined, other: EndpointTls | undefined): TlsDifference {
  if (other && !other.protocols) return { tlsVersions: [], ciphers: [] };
  return {
    tlsVersions: without(side?.protocols ?? [], other?.protocols ?? []),
    ciphers: without(side?.ciphers ?? [], other?.ciphers ?? []).sort(),
  };
}

/** SSL comes out below TLS 1.0. */
function ageOf(protocol: string): number {
  return TLS_VERSIONS.indexOf(protocol as TlsVersion);
}

function policyText({ policy = 'an unknown policy' }: EndpointTls): string {
  return policy;
}

function itemsText({ tlsVersions, ciphers }: TlsDifference, features: readonly string[]): string {
  const versions = tlsVersions.map((protocol) =>
    ageOf(protocol) < 0 ? protocol : versionLabel(protocol as TlsVersion),
  );
  const weak = weakCiphers(ciphers);
  const group = (names: readonly string[], noun: string) =>
    names.length === 0 ? [] : [`${names.length} ${noun}${names.length > 1 ? 's' : ''} (${listSome(names, 3)})`];
  return [
    ...versions,
    ...features,
    ...group(weak, 'weak cipher'),
    ...group(without(ciphers, weak), 'strong cipher'),
  ].join(', ');
}

/** What a policy has that its protocols and ciphers do not show. */
function featuresOf({ policy = '', loadBalancerType }: EndpointTls): string[] {
  const facts = findPolicy(policy, loadBalancerType);
  return [...(facts?.postQuantum ? ['post-quantum key exchange'] : []), ...(facts?.fips ? ['FIPS mode'] : [])];
}

/** @param isSameUnknown whether a policy that is unknown on both sides is surely the same one */
export function tlsEffect({ before, after }: Partial<Both<EndpointTls>>, isSameUnknown: boolean): Effect | undefined {
  if (!after) {
    return (
      before && {
        kind: 'weaker-tls',
        message: `No longer terminates TLS (it had ${policyText(before)}), so encryption is up to its targets.`,
      }
    );
  }
  if (!after.protocols && (!before || before.protocols || before.policy !== after.policy || !isSameUnknown)) {
    return {
      kind: 'unknown',
      message: `Its TLS ${before ? `changes from ${policyText(before)}, and ` : ''}cannot be judged: ${after.unknown ?? 'the policy is not known'}.`,
    };
  }
  if (!before) return { kind: 'other', message: `Now terminates TLS, with ${policyText(after)}.` };
  if (!after.protocols) return undefined;

  const policies =
    before.policy === after.policy
      ? `${policyText(after)} changes`
      : `${policyText(before)} becomes ${policyText(after)}`;
  if (!before.protocols) {
    const isStrong = !after.protocols.some(isDeprecatedProtocol) && weakCiphers(after.ciphers ?? []).length === 0;
    return { kind: isStrong ? 'other' : 'unknown', message: `What the old policy accepted is not known: ${policies}.` };
  }

  const [gained, lost] = [tlsOnlyIn(after, before), tlsOnlyIn(before, after)];
  const [featuresGained, featuresLost] = [
    without(featuresOf(after), featuresOf(before)),
    without(featuresOf(before), featuresOf(after)),
  ];
  const [old, now] = [before.protocols.map(ageOf), after.protocols.map(ageOf)];
  const isWeaker =
    gained.tlsVersions.some(isDeprecatedProtocol) ||
    Math.min(...now) < Math.min(...old) ||
    Math.max(...now) < Math.max(...old) ||
    weakCiphers(gained.ciphers).length > 0 ||
    featuresLost.length > 0;
  const sentences = [
    ['Gains', itemsText(gained, featuresGained)],
    ['Loses', itemsText(lost, featuresLost)],
  ].flatMap(([verb, items]) => (items ? [`${verb} ${items}.`] : []));
  if (sentences.length === 0) {
    return before.policy === after.policy
      ? undefined
      : { kind: 'other', message: `${policies}, with the same versions and ciphers.` };
  }
  return { kind: isWeaker ? 'weaker-tls' : 'other', message: [`${policies}.`, ...sentences].join(' ') };
}
