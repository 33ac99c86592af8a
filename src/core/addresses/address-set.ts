import { ADDRESS_BITS, Cidr, Family, parseCidr } from './cidr';

/** From `start` up to but not including `end`, on a line that holds IPv4, a gap, then IPv6. */
interface Span {
  readonly start: bigint;
  readonly end: bigint;
}

const OFFSET = { 4: 0n, 6: 1n << 33n } as const;

/** An exact, immutable set of IPv4 and IPv6 addresses. */
export class AddressSet {
  static readonly EMPTY = new AddressSet([]);

  static of(cidrs: Iterable<Cidr>): AddressSet {
    return AddressSet.joining(
      [...cidrs].map(({ family, first, last }) => ({ start: OFFSET[family] + first, end: OFFSET[family] + last + 1n })),
    );
  }

  /** For ranges written in code; users' text goes through `readCidr` or `parseCidr`. */
  static parse(...cidrs: string[]): AddressSet {
    return AddressSet.of(cidrs.map((text) => parseCidr(text, 'AddressSet')));
  }

  static all(family: Family): AddressSet {
    return AddressSet.of([new Cidr(family, 0n, 0)]);
  }

  static union(sets: readonly AddressSet[]): AddressSet {
    const some = sets.filter((set) => !set.isEmpty);
    return some.every((set) => set === some[0])
      ? (some[0] ?? AddressSet.EMPTY)
      : AddressSet.joining(some.flatMap((set) => set.spans));
  }

  private static joining(spans: Span[]): AddressSet {
    if (spans.length <= 1) return new AddressSet(spans);
    const joined: Span[] = [];
    for (const span of spans.sort((a, b) => (a.start < b.start ? -1 : Number(a.start > b.start)))) {
      const previous = joined.at(-1);
      if (!previous || previous.end < span.start) joined.push(span);
      else if (previous.end < span.end) joined[joined.length - 1] = { start: previous.start, end: span.end };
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
    if (this.isEmpty || other.isEmpty) return this;
    if (this === other) return AddressSet.EMPTY;
    const left: Span[] = [];
    let next = 0;
    for (let { start, end } of this.spans) {
      while (next < other.spans.length && other.spans[next].end <= start) next++;
      for (let cut = next; cut < other.spans.length && other.spans[cut].start < end; cut++) {
        if (start < other.spans[cut].start) left.push({ start, end: other.spans[cut].start });
        start = other.spans[cut].end;
      }
      if (start < end) left.push({ start, end });
    }
    return new AddressSet(left);
  }

  intersect(other: AddressSet): AddressSet {
    const common: Span[] = [];
    for (let i = 0, j = 0; i < this.spans.length && j < other.spans.length;) {
      const mine = this.spans[i];
      const theirs = other.spans[j];
      const start = mine.start > theirs.start ? mine.start : theirs.start;
      const end = mine.end < theirs.end ? this.spans[i++].end : other.spans[j++].end;
      if (start < end) common.push({ start, end });
    }
    return new AddressSet(common);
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
    return new AddressSet(this.spans.filter(({ start }) => familyAt(start) === family));
  }

  /** How many addresses of the family the set holds. */
  size(family: Family): bigint {
    return this.spans.reduce((sum, { start, end }) => (familyAt(start) === family ? sum + end - start : sum), 0n);
  }

  /** The fewest blocks that hold exactly these addresses, in order. */
  toCidrs(): Cidr[] {
    const cidrs: Cidr[] = [];
    for (const span of this.spans) {
      const family = familyAt(span.start);
      const end = span.end - OFFSET[family];
      for (let start = span.start - OFFSET[family]; start < end; start = cidrs.at(-1)!.last + 1n) {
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
