// The algebra of sure and possible peers, which every path is computed in.
import { AddressSet, PRIVATE_SPACE } from '../../core/addresses';
import { memoize, unique } from '../collections';
import { SecurityGroup } from '../model/security-group';
import { distinct, Uncertainty } from '../model/uncertainty';

export const IPV4 = AddressSet.all(4);
export const IPV6 = AddressSet.all(6);
export const EVERYWHERE = IPV4.union(IPV6);

/** Where a client that comes through an internet gateway can be. Documentation ranges count, since examples use them for such clients. */
export const INTERNET = EVERYWHERE.subtract(PRIVATE_SPACE);

/** A peer that is not a known set of addresses. */
export interface NamedPeer {
  readonly kind: 'security-group' | 'prefix-list' | 'elastic-ip' | 'vpc' | 'unknown';
  readonly key: string;
  /** For people, and equal on both sides of a diff if the peer is the same. */
  readonly name: string;
  /** Whether the rule that names it may not exist or apply. */
  readonly isDoubtful?: boolean;
  readonly group?: SecurityGroup;
}

/** Who gets past a filter, bounded from below and from above. The two bounds are equal where the input settles it. */
export interface PeerSet {
  readonly sure: AddressSet;
  readonly possible: AddressSet;
  readonly named: readonly NamedPeer[];
  /** Why the bounds differ. */
  readonly doubts: readonly Uncertainty[];
}

export function exactly(addresses: AddressSet, named: readonly NamedPeer[] = []): PeerSet {
  return { sure: addresses, possible: addresses, named, doubts: [] };
}

export const NOBODY = exactly(AddressSet.EMPTY);
export const EVERYBODY = exactly(EVERYWHERE);

export function isNobody({ possible, named }: Pick<PeerSet, 'possible' | 'named'>): boolean {
  return possible.isEmpty && named.length === 0;
}

/** The same peers, from a filter that may not be there. If there is no doubt, they are unchanged. */
export function perhaps(peers: PeerSet, doubt: Uncertainty | undefined): PeerSet {
  if (doubt === undefined || isNobody(peers)) return peers;
  return {
    sure: AddressSet.EMPTY,
    possible: peers.possible,
    named: peers.named.map((peer) => ({ ...peer, isDoubtful: true })),
    doubts: [doubt, ...peers.doubts],
  };
}

/** Who gets past one of two filters, where the input does not settle which. */
export function either(a: PeerSet, b: PeerSet, doubt: Uncertainty): PeerSet {
  return unite([exactly(a.sure.intersect(b.sure)), perhaps(unite([a, b]), doubt)]);
}

/** Who gets past at least one. */
export function unite(all: readonly PeerSet[]): PeerSet {
  const sets = unique(all.filter((peers) => !isNobody(peers)));
  if (sets.length <= 1) return sets[0] ?? NOBODY;

  const named = new Map<string, NamedPeer>();
  for (const peer of sets.flatMap((peers) => peers.named)) {
    if (!peer.isDoubtful || !named.has(peer.key)) named.set(peer.key, peer);
  }
  const sure = AddressSet.union(sets.map((peers) => peers.sure));
  const isExact = sets.every((peers) => peers.sure === peers.possible);
  const possible = isExact ? sure : AddressSet.union(sets.map((peers) => peers.possible));
  return withDoubtsOf(sets, sure, possible, [...named.values()]);
}

/** Who gets past both. */
export function intersect(a: PeerSet, b: PeerSet): PeerSet {
  if (a === EVERYBODY) return b;
  if (b === EVERYBODY) return a;
  const sure = a.sure.intersect(b.sure);
  const isExact = a.sure === a.possible && b.sure === b.possible;
  const possible = isExact ? sure : a.possible.intersect(b.possible);
  const named = new Map([...namedPast(a, b), ...namedPast(b, a)].map((peer) => [peer.key, peer]));
  return withDoubtsOf([a, b], sure, possible, [...named.values()]);
}

/** The named peers of one filter that another may let by, under the same name or by their addresses. */
function namedPast({ named }: PeerSet, other: PeerSet): NamedPeer[] {
  if (named.length === 0) return [];
  const alsoNamed = new Set(other.named.map(({ key }) => key));
  const admitsPrivate = other.possible.overlaps(PRIVATE_SPACE);
  const admitsPublic = other.possible.overlaps(INTERNET);
  const mayAdmit = {
    'security-group': admitsPrivate,
    vpc: admitsPrivate,
    'elastic-ip': admitsPublic,
    'prefix-list': admitsPrivate || admitsPublic,
    unknown: admitsPrivate || admitsPublic,
  };
  return named.filter(({ key, kind }) => alsoNamed.has(key) || mayAdmit[kind]);
}

/** The result keeps the doubts of its operands only if they make a difference to it. */
function withDoubtsOf(
  operands: readonly PeerSet[],
  sure: AddressSet,
  possible: AddressSet,
  named: NamedPeer[],
): PeerSet {
  const isExact = sure === possible || sure.contains(possible);
  const isSettled = isExact && !named.some(({ isDoubtful }) => isDoubtful);
  const doubts = isSettled ? [] : distinct(operands.flatMap((peers) => peers.doubts));
  return { sure, possible: isExact ? sure : possible, named, doubts };
}

/** The hosts at one end of a connection. */
export interface Party {
  /** Every address that they may have. */
  readonly addresses: AddressSet;
  readonly securityGroups: readonly SecurityGroup[];
}

/** The addresses from which a party gets past a filter. */
export function passing({ sure, possible, named }: PeerSet, { addresses, securityGroups }: Party): PeerSet {
  const byGroup = securityGroups.length > 0 && admitsMember(named, securityGroups);
  if (byGroup) return exactly(addresses);
  return {
    sure: addresses.intersect(sure),
    possible: byGroup === undefined ? addresses : addresses.intersect(possible),
    named: [],
    doubts: [],
  };
}

/** Whether a rule names one of the groups. Undefined if unknown. */
function admitsMember(named: readonly NamedPeer[], groups: readonly SecurityGroup[]): boolean | undefined {
  const { byKey, hasUnidentified } = groupsAmong(named);
  const matches = groups.flatMap(({ key }) => byKey.get(key) ?? []);
  if (matches.some(({ isDoubtful }) => !isDoubtful)) return true;
  const mayBeNamed = byKey.size > 0 && groups.some(({ isUnidentified }) => isUnidentified);
  return matches.length > 0 || hasUnidentified || mayBeNamed ? undefined : false;
}

const groupsAmong = memoize((named: readonly NamedPeer[]) => {
  const groups = named.filter(({ group }) => group);
  return {
    byKey: new Map(groups.map((peer) => [peer.key, peer])),
    hasUnidentified: groups.some(({ group }) => group?.isUnidentified),
  };
});
