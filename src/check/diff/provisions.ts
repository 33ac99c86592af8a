// Sign-in, web ACLs, client certificates, routes and administrators: what it means to gain or lose one.
import { Identify } from './counterparts';
import { AddressSet } from '../../core/addresses';
import { listSome } from '../../core/text';
import { Change, Effect } from '../change';
import { defined, uniqueBy } from '../collections';
import { Description, Provision } from '../description';
import { Data, nameOf } from '../model/data';
import { cidrIn } from '../model/peer';
import { Both, mapBoth, pairBy, Pairing } from '../pair';

const KINDS: Record<Provision['effect'], { gained: Effect['kind']; lost: Effect['kind'] }> = {
  admits: { gained: 'wider', lost: 'narrower' },
  restricts: { gained: 'narrower', lost: 'wider' },
  secures: { gained: 'other', lost: 'weaker-tls' },
  routine: { gained: 'other', lost: 'outage' },
};

function pairProvisions({ before, after }: Partial<Both<Description>>, identify: Identify): Pairing<Provision> {
  const keyOf = ({ key }: Provision) => identify(key);
  return pairBy(uniqueBy(before?.provisions ?? [], keyOf), uniqueBy(after?.provisions ?? [], keyOf), keyOf);
}

export function sharedProvisions(sides: Both<Description>, identify: Identify): Both<Provision>[] {
  return pairProvisions(sides, identify).pairs;
}

export function provisionEffects(sides: Partial<Both<Description>>, identify: Identify): Change[] {
  const { subject } = (sides.after ?? sides.before)!;
  const change = ({ path }: Provision, kind: Effect['kind'], message: string): Change => ({
    kind,
    subject,
    message,
    location: subject.locate(path),
  });
  const { added, removed, pairs } = pairProvisions(sides, identify);
  return [
    ...added.map((each) => change(each, KINDS[each.effect].gained, `It now ${each.clause}.`)),
    ...removed.map((each) => change(each, KINDS[each.effect].lost, `It no longer ${each.clause}.`)),
    ...pairs.flatMap((pair) => {
      const { before, after } = mapBoth(pair, ({ ranges = [] }) => ranges);
      const listed = (kind: Effect['kind'], verb: string, ranges: string[]) =>
        ranges.length > 0
          ? [change(pair.after, kind, `It ${pair.after.clause}, which ${verb} ${listSome(ranges)}.`)]
          : [];
      return [
        ...listed('wider', 'gains', rangesBeyond(after, before, identify)),
        ...listed('narrower', 'loses', rangesBeyond(before, after, identify)),
      ];
    }),
  ];
}

/** Those of some ranges that the others do not cover, as they are written. */
export function rangesBeyond(ranges: readonly Data[], others: readonly Data[], identify: Identify): string[] {
  const known = new Set(others.map(identify));
  const covered = AddressSet.of(defined(others.map(cidrIn)));
  const isCovered = (range: Data) => {
    const cidr = cidrIn(range);
    return known.has(identify(range)) || (cidr !== undefined && covered.contains(AddressSet.of([cidr])));
  };
  return ranges.filter((range) => !isCovered(range)).map(nameOf);
}
