// The hops through a VPC up to a host's network interfaces. Its security groups come next.
import { networkAclPath } from './network-acls';
import { clients, Hop, Path, through, unseenSubnet } from './path';
import { exactly, INTERNET } from './peer-set';
import { peerSetOf } from './peers';
import { internetRoute, mayBeJoined } from './routes';
import { groupsPath, inboundRules } from './security-groups';
import { AddressSet, FAMILIES, PRIVATE_SPACE, tooWideFamily } from '../../core/addresses';
import { defined, memoize } from '../collections';
import { hasIpv6, hasPublicIpv4, Host } from '../model/host';
import { Subnet, vpcOf } from '../model/network';
import { Peer } from '../model/peer';
import { Traffic } from '../model/traffic';

/** A host whose subnets may be left to a controller, which picks ones that suit it. */
type PlacedHost = Host & { readonly builtFor?: object };

function inSomeSubnet({ subnets, builtFor }: PlacedHost, pathIn: (subnet: Subnet) => Path): Path[] {
  if (builtFor) return [];
  return [
    subnets.length === 0 ? unseenSubnet({ kind: 'outside-input', what: 'subnets' }) : { any: subnets.map(pathIn) },
  ];
}

/** From the internet to a host's public addresses. */
export function toPublicAddress(host: PlacedHost, traffic: Traffic): Path {
  const viaGateway = (subnet: Subnet) => ({ all: [internetRoute(subnet), networkAclPath(subnet, 'exposed', traffic)] });
  return { all: [clients(exactly(INTERNET)), ...inSomeSubnet(host, viaGateway)] };
}

/** Whether more of the internet than an allowlist may hold surely reaches a host's own public addresses. */
export function isOpenToInternet(host: Host, traffic: Traffic): boolean {
  return FAMILIES.some((family) => {
    const subnets = host.subnets.filter((subnet) =>
      family === 4 ? hasPublicIpv4(host, subnet) : hasIpv6(host, subnet),
    );
    if (subnets.length === 0) return false;
    const path = {
      all: [toPublicAddress({ ...host, subnets }, traffic), groupsPath(host.securityGroups, 'ingress', traffic)],
    };
    return tooWideFamily(through(path).sure.only(family));
  });
}

/**
 * From the VPC, and the networks joined to it, to a host's private addresses.
 *
 * @param isPrivate whether a rule for a public range can only be meant for a joined network
 */
export function toPrivateAddress(host: PlacedHost, traffic: Traffic, isPrivate: boolean): Path {
  const localRanges = defined([vpcOf(host.subnets)?.ranges, ...host.subnets.map(({ range }) => range)]);
  const networks = [clients(exactly(AddressSet.union([PRIVATE_SPACE, ...localRanges])))];
  if (isPrivate && mayHaveJoinedNetworks(host)) networks.push(publiclyNumberedNetworks(host, traffic));
  return { all: [{ any: networks }, ...inSomeSubnet(host, (subnet) => networkAclPath(subnet, 'exposed', traffic))] };
}

function mayHaveJoinedNetworks({ subject, subnets }: Host): boolean {
  // Whoever gave a construct of this library private access from a public range has said that a network uses it.
  return subject.declared === 'private' || subnets.length === 0 || subnets.some(mayBeJoined);
}

/** A company may number its own network from public space. A rule that names such a range says so; 0.0.0.0/0 does not. */
function publiclyNumberedNetworks(host: PlacedHost, traffic: Traffic): Hop {
  const ranges = inboundRules(host.securityGroups, traffic).map(({ peers }) => narrowPublicRanges(peers));
  const hop = clients(exactly(AddressSet.union(ranges)));
  // The subnets and routes of a controller's load balancer are never in the input, so its ranges are believed.
  return host.builtFor ? hop : { ...hop, assumption: { kind: 'joined-network' } };
}

const narrowPublicRanges = memoize((peers: readonly Peer[]) => {
  const ranges = peers.map((peer) => peerSetOf([peer]).sure);
  return AddressSet.union(ranges.filter((range) => !PRIVATE_SPACE.contains(range) && !tooWideFamily(range)));
});
