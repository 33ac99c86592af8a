// Who the peers of a rule or an allowlist stand for.
import { EVERYWHERE, exactly, NamedPeer, PeerSet, perhaps, unite } from './peer-set';
import { AddressSet, PRIVATE_SPACE } from '../../core/addresses';
import { memoize } from '../collections';
import { identityOf, whyUnknown } from '../model/data';
import { ElasticIp } from '../model/network';
import { Peer } from '../model/peer';
import { Uncertainty } from '../model/uncertainty';

/** Many rules and Ingresses may share one long list, so each list is added up once. */
export const peerSetOf: (peers: readonly Peer[]) => PeerSet = memoize((peers) =>
  unite(peers.map((peer) => perhaps(membersOf(peer), peer.doubt))),
);

function membersOf(peer: Peer): PeerSet {
  const named = (each: NamedPeer) => exactly(AddressSet.EMPTY, [each]);
  const unknown = (kind: NamedPeer['kind'], name: string, possible: AddressSet, cause: Uncertainty): PeerSet => ({
    sure: AddressSet.EMPTY,
    possible,
    named: [{ kind, name, key: identityOf(peer.written) }],
    doubts: [cause],
  });

  switch (peer.kind) {
    case 'range':
      return exactly(AddressSet.of([peer.cidr]));
    case 'prefix-list':
      return peerSetOf(peer.entries);
    case 'security-group':
      return named({ kind: 'security-group', key: peer.group.key, name: peer.group.name, group: peer.group });
    case 'elastic-ip':
      return named({ kind: 'elastic-ip', key: elasticIpKey(peer.address), name: peer.address.subject.id });
    case 'vpc-range':
      if (peer.family === 4) return unknown('vpc', peer.of.id, PRIVATE_SPACE, whyUnknown(peer.written));
      return named({ kind: 'vpc', key: identityOf(peer.written), name: `the IPv6 range of ${peer.of.id}` });
    case 'unknown-prefix-list':
      return unknown('prefix-list', peer.name, EVERYWHERE, peer.cause);
    case 'unknown-range':
      return unknown('unknown', peer.name, peer.family ? AddressSet.all(peer.family) : EVERYWHERE, peer.cause);
  }
}

export function elasticIpKey({ subject }: Pick<ElasticIp, 'subject'>): string {
  return subject.address;
}

export function namesElasticIp({ named }: PeerSet): boolean {
  return named.some(({ kind }) => kind === 'elastic-ip');
}
