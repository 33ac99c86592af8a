// The exact difference of two sets of addresses may be many fragments of one range. A reviewer knows it as it is written.
import { AddressSet, Cidr, compareCidrs } from '../../core/addresses';
import { Peer } from '../model/peer';
import { Endpoint } from '../reach/endpoints';
import { inboundRules } from '../reach/security-groups';

/** The ranges in an endpoint's own rules and allowlist. */
export function rangesWrittenFor({ host, traffic, cluster }: Endpoint): Cidr[] {
  const rules = traffic.flatMap((each) => inboundRules(host.securityGroups, each));
  return [...rules.flatMap(({ peers }) => peers), ...(cluster?.allowlist.peers ?? [])].flatMap(rangesIn);
}

function rangesIn(peer: Peer): Cidr[] {
  if (peer.kind === 'prefix-list') return peer.entries.flatMap(rangesIn);
  return peer.kind === 'range' ? [peer.cidr] : [];
}

/**
 * Blocks that hold some addresses: written ranges where there are any, and the exact blocks elsewhere.
 *
 * @param admitted a written range stands for a part of itself only if all of it gets through
 */
export function asWritten(addresses: AddressSet, written: readonly Cidr[], admitted: AddressSet): Cidr[] {
  const whole = nestings(admitted.toCidrs(), outermost(written)).map(({ inner }) => inner);
  const fragments = addresses.toCidrs();
  const touched = outermost([
    ...nestings(whole, fragments).map(({ outer }) => outer),
    ...nestings(fragments, whole).map(({ inner }) => inner),
  ]);
  return [...touched, ...addresses.subtract(AddressSet.of(touched)).toCidrs()].sort(compareCidrs);
}

/** Those that no other holds, in order. */
function outermost(blocks: readonly Cidr[]): Cidr[] {
  const kept: Cidr[] = [];
  for (const block of [...blocks].sort(compareCidrs)) if (!kept.at(-1)?.contains(block)) kept.push(block);
  return kept;
}

/** Each inner block that lies within an outer one. Both lists are in order, and neither overlaps itself. */
function nestings(outers: readonly Cidr[], inners: readonly Cidr[]): { outer: Cidr; inner: Cidr }[] {
  let index = 0;
  return inners.flatMap((inner) => {
    while (index + 1 < outers.length && compareCidrs(outers[index + 1], inner) <= 0) index++;
    return outers[index]?.contains(inner) ? { outer: outers[index], inner } : [];
  });
}
