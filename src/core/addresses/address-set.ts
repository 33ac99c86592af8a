import { ADDRESS_BITS, Cidr, Family, parseCidr } from './cidr';

/** From `start` up to but not including `end`, on a line that holds IPv4, a gap, then IPv6. */
type Span = readonly [start: bigint, end: bigint];

const OFFSET = { 4: 0n, 6: 1n << 33n } as const;

/** An exact, immutable set of IPv4 and IPv6 addresses. */
export class AddressSet {
  static readonly EMPTY = new AddressSet([]);

  static of(cidrs: Iterable<Cidr>): AddressSet {
    return AddressSet.joining(Array.from(cidrs, ({ family, first, last }) => [OFFSET[family] + first, OFFSET[family] + last + 1n]));
  }

  /** For ranges written in code; users' text goes through `readCidr` or `parseCidr`. */
  static parse(...cidrs: string[]): AddressSet {
    return AddressSet.of(cidrs.map((text) => parseCidr(text, 'AddressSet')));
  }

  static all(family: Family): AddressSet {
    return AddressSet.of([new Cidr(family, 0n, 0)]);
  }

  static union(sets: readonly AddressSet[]): AddressSet {
    return AddressSet.joining(sets.flatMap((set) => set.spans));
  }

  private static joining(spans: Span[]): AddressSet {
    const joined: [bigint, bigint][] = [];
    for (const [start, end] of spans.sort((a, b) => Number(a[0] - b[0]))) {
      const previous = joined.at(-1);
      if (!previous || previous[1] < start) joined.push([start, end]);
      else if (previous[1] < end) previous[1] = end;
    }
    return new AddressSet(joined);
  }

  /** The spans are sorted, and no two touch. */
  private constructor(private readonly spans: readonly Span[]) {}

  get isEmpty(): boolean {
    return this.spans.length === 0;
  }

  union(other: AddressSet): AddressSet {
    return AddressSet.union([this, other]);
  }

  subtract(other: AddressSet): AddressSet {
    const left: Span[] = [];
    let next = 0;
    for (let [start, end] of this.spans) {
      while (next < other.spans.length && other.spans[next][1] <= start) next++;
      for (let cut = next; cut < other.spans.length && other.spans[cut][0] < end; cut++) {
        if (start < other.spans[cut][0]) left.push([start, other.spans[cut][0]]);
        start = other.spans[cut][1];
      }
      if (start < end) left.push([start, end]);
    }
    return new AddressSet(left);
  }

  intersect(other: AddressSet): AddressSet {
    return this.subtract(this.subtract(other));
  }

  contains(other: AddressSet): boolean {
    return other.subtract(this).isEmpty;
  }

  overlaps(other: AddressSet): boolean {
    return !this.intersect(other).isEmpty;
  }

  equals(other: AddressSet): boolean {
    return this.contains(other) && other.contains(this);
  }

  only(family: Family): AddressSet {
    return new AddressSet(this.spans.filter(([start]) => familyAt(start) === family));
  }

  /** How many addresses of the family the set holds. */
  size(family: Family): bigint {
    return this.only(family).spans.reduce((sum, [start, end]) => sum + end - start, 0n);
  }

  /** The fewest blocks that hold exactly these addresses, in order. */
  toCidrs(): Cidr[] {
    const cidrs: Cidr[] = [];
    for (const span of this.spans) {
      const family = familyAt(span[0]);
      const [first, end] = span.map((position) => position - OFFSET[family]);
      for (let start = first; start < end; start = cidrs.at(-1)!.last + 1n) {
        const alignedBits = start === 0n ? ADDRESS_BITS[family] : log2(start & -start);
        cidrs.push(new Cidr(family, start, ADDRESS_BITS[family] - Math.min(alignedBits, log2(end - start))));
      }
    }
    return cidrs;
  }

  toStrings(): string[] {
    return this.toCidrs().map(String);
  }
}

function familyAt(position: bigint): Family {
  return position < OFFSET[6] ? 4 : 6;
}

function log2(value: bigint): number {
  return value.toString(2).length - 1;
}
