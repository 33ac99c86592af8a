// What a resource admits beyond what its construct was given. Each function returns the names.
import { AddressSet } from '../../core/addresses';
import { isWithin } from '../../core/limits';
import { ControllerBalancer } from '../controllers/balancer';
import { serviceAnnotation } from '../controllers/entries';
import { groupsNamedBy, peersNamedBy } from '../controllers/source-filters';
import { resourceKeyOf, resourceNameOf } from '../model/data';
import { Peer } from '../model/peer';
import { DeclaredRules, ruleKey, SecurityGroup } from '../model/security-group';
import { filterKey, portsOf, TrafficFilter } from '../model/traffic';

function keysOf(peers: readonly Peer[]): Set<string> {
  return new Set(peers.map(({ written }) => resourceKeyOf(written)));
}

/** The peers, under any condition, that are neither among those declared nor a range inside them. */
export function undeclaredPeers(actual: readonly Peer[], declared: readonly Peer[]): string[] {
  const keys = keysOf(declared);
  const others = actual.filter(({ written }) => !keys.has(resourceKeyOf(written)));
  if (others.length === 0) return [];
  const ranges = AddressSet.of(declared.flatMap((peer) => (peer.kind === 'range' ? peer.cidr : [])));
  const isInside = (peer: Peer) => peer.kind === 'range' && ranges.contains(AddressSet.of([peer.cidr]));
  return others.filter((peer) => !isInside(peer)).map(({ written }) => resourceNameOf(written));
}

export function undeclaredGroups(actual: readonly SecurityGroup[], declared: readonly SecurityGroup[]): string[] {
  const possibleIn = (groups: readonly SecurityGroup[]) => groups.flatMap((group) => group.candidates ?? group);
  const keys = new Set(possibleIn(declared).map(({ key }) => key));
  const others = possibleIn(actual).filter(({ key }) => !keys.has(key));
  return others.map(({ name }) => name);
}

/** The peers of inbound rules that were not declared for those ports. */
export function undeclaredByRules({ actual, declared }: DeclaredRules): string[] {
  const unchanged = new Set(declared.map(ruleKey));
  const changed = actual.filter((rule) => !unchanged.has(ruleKey(rule)));
  return changed.flatMap((rule) => {
    const covering = declared.filter((wide) => spans(wide, rule));
    return undeclaredPeers(
      rule.peers,
      covering.flatMap(({ peers }) => peers),
    );
  });
}

function spans(wide: TrafficFilter, narrow: TrafficFilter): boolean {
  if (wide.protocol.value === 'all' || filterKey(wide) === filterKey(narrow)) return true;
  const outer = portsOf(wide);
  const inner = portsOf(narrow);
  if (!outer || !inner) return false;
  return wide.protocol.value === narrow.protocol.value && isWithin(inner.min, outer) && isWithin(inner.max, outer);
}

/** The ranges, prefix lists and security groups that an object names as sources, and was not given. */
export function undeclaredSources({ object, listeners }: ControllerBalancer, declared: readonly Peer[]): string[] {
  const filter = listeners.at(0)?.filter;
  const peers = filter ? peersNamedBy(object, filter.ranges, filter.prefixLists) : [];
  const groups = [filter?.groups, serviceAnnotation(object, 'extra-security-groups')].flatMap((field) =>
    groupsNamedBy(object, field),
  );
  const keys = keysOf(declared);
  return [...undeclaredPeers(peers, declared), ...groups.filter(({ key }) => !keys.has(key)).map(({ name }) => name)];
}
