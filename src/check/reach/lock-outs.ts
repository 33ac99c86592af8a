// Which of some peers surely cannot reach an endpoint.
import { Endpoint } from './endpoints';
import { OPEN, Path, through } from './path';
import { EVERYWHERE, INTERNET, IPV4, PeerSet } from './peer-set';
import { peerSetOf } from './peers';
import { Blockage, blockageOn, Client } from './walk';
import { AddressSet, PRIVATE_SPACE, tooWideFamily } from '../../core/addresses';
import { listSome } from '../../core/text';
import { vpcOf } from '../model/network';
import { Peer } from '../model/peer';

/** Where peers connect from. `by-address` is the internet for a public address, and the inside for any other. */
export type Side = 'internet' | 'inside' | 'by-address';

export interface LockOut {
  readonly name: string;
  readonly blockage: Blockage;
}

export function lockOutsOf({ paths, host }: Endpoint, peers: readonly Peer[], side: Side): LockOut[] {
  const local = PRIVATE_SPACE.union(vpcOf(host.subnets)?.ranges ?? AddressSet.EMPTY);
  const inside = { internet: AddressSet.EMPTY, inside: EVERYWHERE, 'by-address': local }[side];
  const { sure, named } = peerSetOf(peers);
  const isInside = ({ kind }: PeerSet['named'][number]) =>
    side === 'by-address' ? kind === 'security-group' || kind === 'vpc' : side === 'inside';
  return [
    ...blockedOn(paths.fromInternet, INTERNET, {
      sure: sure.subtract(inside),
      named: named.filter((peer) => !isInside(peer)),
    }),
    ...blockedOn(fromAnyNetwork(paths.fromInside), EVERYWHERE, {
      sure: sure.intersect(inside),
      named: named.filter(isInside),
    }),
  ];
}

/** Whoever names a range for the inside has said that a joined network uses it. */
function fromAnyNetwork(path: Path): Path {
  if ('any' in path) return { any: path.any.map(fromAnyNetwork) };
  if ('all' in path) return { all: path.all.map(fromAnyNetwork) };
  return path.kind === 'clients' ? OPEN : path;
}

/** @param origin the addresses that can come this way */
function blockedOn(path: Path, origin: AddressSet, { sure, named }: Pick<PeerSet, 'sure' | 'named'>): LockOut[] {
  if (sure.isEmpty && named.length === 0) return [];
  const passed = through(path);
  const passedKeys = new Set(passed.named.map(({ key }) => key));

  const ranges = sure.intersect(origin);
  // To deny a few networks of the whole internet is no mistake.
  const isWide = tooWideFamily(ranges) !== undefined;
  const addresses = isWide ? ranges : ranges.subtract(passed.possible);
  const clients: Client[] = addresses.isEmpty
    ? []
    : [{ name: isWide ? 'the internet' : listSome(addresses.toStrings()), addresses, securityGroups: [] }];

  // A short list of ranges cannot have been written for an address that AWS has yet to assign.
  const unassigned = tooWideFamily(passed.possible) ? origin : origin.subtract(passed.possible);
  for (const { kind, name, group } of named.filter(({ key }) => !passedKeys.has(key))) {
    clients.push(
      group
        ? { name, addresses: group.vpc?.ranges ?? PRIVATE_SPACE.intersect(IPV4), securityGroups: [group] }
        : { name, addresses: kind === 'elastic-ip' ? unassigned : origin, securityGroups: [] },
    );
  }
  return clients.flatMap((client) => {
    const blockage = blockageOn(path, client);
    return blockage?.length ? { name: client.name, blockage } : [];
  });
}
