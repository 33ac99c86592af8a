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
import { PerimeterError } from '../core/errors';
import { listSome } from '../core/text';

const INTERNET_OR_DOCUMENTATION = PUBLIC_SPACE.union(DOCUMENTATION_SPACE);

/** Returns the entries if they suit an endpoint on the internet. */
export function requirePublicSources(entries: Entry[], where: string): Entry[] {
  requireNarrow(entries, where);
  for (const { cidr, origin, wideReason } of entries.filter(isKnown)) {
    const addresses = AddressSet.of([cidr]);
    const isUnroutable = !addresses.overlaps(INTERNET_OR_DOCUMENTATION);
    if (isUnroutable || (!wideReason && addresses.overlaps(PRIVATE_SPACE))) {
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
  requireNarrow(entries, where);
  return entries;
}

function requireNarrow(entries: Entry[], where: string): void {
  const known = entries.filter(isKnown);
  const hasOpenToken = entries.some((entry) => entry.kind === 'opaque' && statedPrefixLength(entry.text) === 0);
  if (hasOpenToken || isWholeInternet(unionOf(known))) {
    throw new PerimeterError('allowlist-is-whole-internet', {
      where,
      problem: `${hasOpenToken ? 'A range that ends in /0' : `The union of ${widest(known)}`} admits every address.`,
      fix: 'Name the networks that need access, or say Access.wholeInternet(reason) where the endpoint allows it.',
    });
  }

  const unexplained = known.filter(({ wideReason }) => !wideReason);
  const family = tooWideFamily(unionOf(unexplained));
  if (family) {
    const size = unionOf(unexplained).intersect(PUBLIC_SPACE).size(family);
    throw new PerimeterError('allowlist-too-wide', {
      where,
      problem:
        `The union of ${widest(unexplained.filter((entry) => entry.family === family))} admits ${size} public IPv${family} addresses, ` +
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

function widest(entries: KnownRange[]): string {
  return listSome(
    entries
      .map(({ cidr }) => cidr)
      .sort((a, b) => a.prefixLength - b.prefixLength)
      .map(String),
    3,
  );
}
