import { AddressSet } from '../../../core/addresses';
import { resourceKeyOf, resourceNameOf } from '../../model/data';
import { Peer } from '../../model/peer';
import { SecurityGroup } from '../../model/security-group';

/** Those who were named, under any condition. */
export class NamedSources {
  readonly ranges: AddressSet;
  private readonly keys: ReadonlySet<string>;

  /** @param vpcRange that of the endpoint's VPC, by which a security group can lie within the ranges */
  constructor(
    peers: readonly Peer[],
    private readonly vpcRange?: Peer,
  ) {
    const all = peers.flatMap((peer) => (peer.kind === 'prefix-list' ? [peer, ...peer.entries] : peer));
    this.keys = new Set(all.map(keyOf));
    this.ranges = AddressSet.of(all.flatMap((peer) => (peer.kind === 'range' ? peer.cidr : [])));
  }

  /** Whether the peer is one of them, or has only addresses that are. */
  includes(peer: Peer): boolean {
    if (this.keys.has(keyOf(peer))) return true;
    if (peer.kind === 'range') return this.ranges.contains(AddressSet.of([peer.cidr]));
    return peer.kind === 'prefix-list' && peer.entries.length > 0 && peer.entries.every((each) => this.includes(each));
  }

  /** Like `includes`, but a security group also counts if all of its VPC does. */
  covers(peer: Peer): boolean {
    return this.includes(peer) || (peer.kind === 'security-group' && this.includesVpcOf(peer.group));
  }

  coversGroup(group: SecurityGroup): boolean {
    return this.keys.has(group.key) || this.includesVpcOf(group);
  }

  private includesVpcOf({ vpc, createdBy }: SecurityGroup): boolean {
    if (vpc?.primaryRange) return this.ranges.contains(AddressSet.of([vpc.primaryRange]));
    // A group that the app creates in a VPC of unknown range is taken to be in the endpoint's. An imported one may be anywhere.
    return createdBy !== undefined && this.vpcRange !== undefined && this.includes(this.vpcRange);
  }
}

function keyOf(peer: Peer): string {
  return peer.kind === 'security-group' ? peer.group.key : resourceKeyOf(peer.written);
}

export function peerName(peer: Peer): string {
  if (peer.kind === 'range') return String(peer.cidr);
  return peer.kind === 'security-group' ? peer.group.name : resourceNameOf(peer.written);
}
