import { entriesIn, Field, hasEntries, isSet, labelOf } from './field';
import { listSome } from '../../../core/text';
import { Manifest } from '../../read/inputs';
import { Admission, EVERYBODY, exactly, intersect, IPV4, IPV6, perhaps, unite } from '../aws/admission';
import { Catalog } from '../aws/catalog';
import { prefixListAdmission, rangesAdmission } from '../aws/ranges';
import { groupsAdmit, securityGroupOf } from '../aws/security-groups';
import { Traffic } from '../aws/traffic';
import { nameOf, textOf, whyUnknown } from '../values';

/** Ranges or prefix lists that are written, but that the controller does not enforce, or may not. */
export interface IgnoredSources {
  readonly field: Field;
  /** As a clause. */
  readonly because: string;
  readonly fix: string;
  readonly isSure: boolean;
}

/** Whom a listener lets in, whatever its scheme. */
export interface Filter {
  readonly admission: Admission;
  /** The ranges that the controller makes security group rules of, or where they would be written. */
  readonly ranges: Field;
  readonly prefixLists?: Field;
  /** Set if the user's own groups stand in for the ranges. */
  readonly groups?: Field;
  /** Where the address families are chosen, if they can be. */
  readonly addressType?: Field;
  readonly ignored: readonly IgnoredSources[];
}

/** One of two filters, where the input does not settle which. */
export function either(a: Admission, b: Admission, doubt: string): Admission {
  return unite([exactly(a.sure.intersect(b.sure)), perhaps(unite([a, b]), doubt)]);
}

export function admittedByRanges(ranges: Field): Admission {
  return rangesAdmission(entriesIn(ranges));
}

export function admittedByPrefixLists(catalog: Catalog, lists: Field | undefined): Admission {
  return unite(entriesIn(lists).map((list) => prefixListAdmission(catalog, list)));
}

export function admittedByGroups(catalog: Catalog, groups: Field, traffic: Traffic): Admission {
  return groupsAdmit(catalog, entriesIn(groups).map(securityGroupOf), 'ingress', traffic);
}

/** The group that a controller makes admits everyone unless it is given ranges or prefix lists. */
export function admittedByManagedGroup(catalog: Catalog, ranges: Field, lists?: Field): Admission {
  if (!hasEntries(ranges) && !hasEntries(lists)) return EVERYBODY;
  return unite([admittedByRanges(ranges), admittedByPrefixLists(catalog, lists)]);
}

/** The address families that the load balancer has, on the internet or inside the VPC. */
export function familiesOf({ addressType }: Filter, side: 'outer' | 'inner'): Admission {
  const type = textOf(addressType?.value, 'ipv4');
  if (type === undefined) return unite([exactly(IPV4), perhaps(exactly(IPV6), whyUnknown(addressType?.value))]);
  if (type === 'dualstack-without-public-ipv4' && side === 'outer') return exactly(IPV6);
  return type.startsWith('dualstack') ? EVERYBODY : exactly(IPV4);
}

export function admittedFrom(filter: Filter, side: 'outer' | 'inner'): Admission {
  return intersect(filter.admission, familiesOf(filter, side));
}

/** The user's own groups replace the one that the controller would make of these. */
export function replacedByGroups(groups: Field, subject: Manifest, ...fields: (Field | undefined)[]): IgnoredSources[] {
  const label = labelOf(groups, subject);
  return fields.filter(hasEntries).map((field) => ({
    field,
    because: `the groups in ${label} replace the one that would enforce it`,
    fix: `Put these sources into the rules of those groups and remove them here, or remove ${label}.`,
    isSure: true,
  }));
}

/** `loser` is ignored, if it is another field than `winner` and says something. */
export function outranked(loser: Field, winner: Field, subject: Manifest): IgnoredSources[] {
  if (!hasEntries(loser) || (loser.manifest === winner.manifest && loser.path.join() === winner.path.join())) return [];
  const label = labelOf(winner, subject);
  return [
    {
      field: loser,
      because: `${label} takes precedence`,
      fix: `Keep the sources in one place: ${label}.`,
      isSure: true,
    },
  ];
}

/** Why a filter lets everyone in, and what would stop that, as clauses. */
export function openingOf({ ranges, groups, ignored }: Filter, subject: Manifest): { cause: string; fix: string } {
  if (groups) {
    return {
      cause: `the groups in ${labelOf(groups, subject)} admit every address`,
      fix: 'Admit only your own addresses in those groups',
    };
  }
  const label = labelOf(ranges, subject);
  const unenforced = ignored.find(({ field }) => field === ranges);
  if (unenforced) {
    return { cause: `${label} is not enforced, since ${unenforced.because}`, fix: unenforced.fix.replace(/\.$/, '') };
  }
  const entries = entriesIn(ranges).map(nameOf);
  const state =
    entries.length > 0
      ? `covers every address (${listSome(entries)})`
      : `is ${isSet(ranges) ? 'empty' : 'not set'}, which means everyone`;
  return { cause: `${label} ${state}`, fix: `List only your own addresses in ${label}` };
}
