import { Entry, KnownRange, statedPrefixLength } from './entry';
import {
  AddressSet,
  DOCUMENTATION_SPACE,
  isWholeInternet,
  PRIVATE_SPACE,
  PUBLIC_SPACE,
  tooWideFamily,
  WIDEST_PREFIX,
} from '../core/addresses';
import { PerimeterError, Warning } from '../core/errors';
import { listSome } from '../core/text';

const INTERNET_OR_DOCUMENTATION = PUBLIC_SPACE.union(DOCUMENTATION_SPACE);
const PRIVATE_BLOCKS = PRIVATE_SPACE.toCidrs();

/** Returns the entries if they suit an endpoint on the internet. */
export function requirePublicSources(entries: Entry[], where: string): Entry[] {
  requireNotTooWide(entries, where);
  for (const { cidr, origin, wideReason } of entries.filter(isKnown)) {
    const addresses = AddressSet.of([cidr]);
    const isUnroutable = !addresses.overlaps(INTERNET_OR_DOCUMENTATION);
    // A list that is wide on purpose can hardly avoid enclosing a private range.
    const enclosesPrivate = !wideReason && addresses.overlaps(PRIVATE_SPACE);
    if (isUnroutable || enclosesPrivate) {
      throw new PerimeterError('not-a-public-address', {
        where: origin,
        problem: `${cidr} ${isUnroutable ? 'is' : 'encloses'} a private or reserved range, which no client on the internet has.`,
        fix: 'List the public address that those clients leave through, or use Access.privateFromRanges.',
      });
    }
  }
  return entries;
}

/** Returns the entries if they suit a private endpoint. Public ranges pass, since some companies use theirs inside. */
export function requirePrivateSources(entries: Entry[], where: string): Entry[] {
  const elasticIp = entries.find((entry) => entry.kind === 'opaque' && entry.source === 'elastic-ip');
  if (elasticIp) {
    throw new PerimeterError('not-a-private-source', {
      where,
      problem: `${elasticIp.origin} gives an Elastic IP, but a private endpoint sees its clients' private addresses.`,
      fix: 'Name their security group or their private range instead.',
    });
  }
  requireNotTooWide(entries, where);
  return entries;
}

/** A private range that reaches out into public space is nearly always a slip, as 172.0.0.0/8 is for 172.16.0.0/12. */
export function mostlyPublicWarnings(entries: readonly Entry[]): Warning[] {
  return entries.filter(isKnown).flatMap(({ cidr, origin, wideReason }): Warning[] => {
    const enclosed = PRIVATE_BLOCKS.filter((block) => cidr.contains(block) && !block.contains(cidr));
    if (wideReason || enclosed.length === 0) return [];
    const addresses = AddressSet.of([cidr]);
    const publicCount = addresses.intersect(PUBLIC_SPACE).size(cidr.family);
    if (publicCount === 0n) return [];
    const percent = (100n * publicCount) / addresses.size(cidr.family);
    return [
      {
        code: 'private-range-mostly-public',
        message:
          `${cidr} (${origin}) is given as a private range, but ${percent}% of it is public address space. ` +
          `Write ${enclosed.join(' and ')} for its private part, or call allowWide(reason) on the Allowlist.`,
      },
    ];
  });
}

function requireNotTooWide(entries: Entry[], where: string): void {
  const known = entries.filter(isKnown);
  const hasOpenToken = entries.some((entry) => entry.kind === 'opaque' && statedPrefixLength(entry.text) === 0);
  if (hasOpenToken || isWholeInternet(unionOf(known))) {
    throw new PerimeterError('allowlist-is-whole-internet', {
      where,
      problem: `${hasOpenToken ? 'A range that ends in /0' : `The union of ${describeWidest(known)}`} admits every address.`,
      fix: 'Name the networks that need access, or say Access.wholeInternet(reason) where the endpoint allows it.',
    });
  }

  const withoutReason = known.filter(({ wideReason }) => !wideReason);
  const addresses = unionOf(withoutReason);
  const family = tooWideFamily(addresses);
  if (family) {
    const size = addresses.intersect(PUBLIC_SPACE).size(family);
    const ofFamily = withoutReason.filter((entry) => entry.family === family);
    throw new PerimeterError('allowlist-too-wide', {
      where,
      problem:
        `The union of ${describeWidest(ofFamily)} admits ${size} public IPv${family} addresses, ` +
        `more than a /${WIDEST_PREFIX[family]}.`,
      fix: 'Narrow it, or call allowWide(reason) on the Allowlist.',
    });
  }
}

export function isKnown(entry: Entry): entry is KnownRange {
  return entry.kind === 'known';
}

function unionOf(entries: KnownRange[]): AddressSet {
  return AddressSet.of(entries.map(({ cidr }) => cidr));
}

function describeWidest(entries: KnownRange[]): string {
  const widestFirst = entries.map(({ cidr }) => cidr).sort((a, b) => a.prefixLength - b.prefixLength);
  return listSome(widestFirst.map(String), 3);
}
