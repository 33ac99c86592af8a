import { AddressSet, PRIVATE_SPACE } from '../../../core/addresses';
import { NamedSource } from '../endpoint';

export const IPV4 = AddressSet.all(4);
export const IPV6 = AddressSet.all(6);
export const EVERYWHERE = IPV4.union(IPV6);

/** Where a client that comes through an internet gateway can be. Documentation ranges count, since examples mean them so. */
export const OUTSIDE = EVERYWHERE.subtract(PRIVATE_SPACE);

export interface Named extends NamedSource {
  readonly key: string;
  /** Whether the rule that names it may not exist or apply. */
  readonly doubtful?: boolean;
  /** Whether the name is itself unknown, so that it may stand for any group. */
  readonly unsettled?: boolean;
}

/** Who gets past some filter, bounded from below and from above. The two bounds are equal where the input settles it. */
export interface Admission {
  readonly sure: AddressSet;
  readonly possible: AddressSet;
  readonly named: readonly Named[];
  /** Why the bounds differ, as clauses. */
  readonly doubts: readonly string[];
}

export function exactly(addresses: AddressSet, named: readonly Named[] = []): Admission {
  return { sure: addresses, possible: addresses, named, doubts: [] };
}

export const NOBODY = exactly(AddressSet.EMPTY);
export const EVERYBODY = exactly(EVERYWHERE);

/** The same, from a filter that may not be there. Without a doubt it is unchanged. */
export function perhaps(admission: Admission, doubt: string | undefined): Admission {
  if (doubt === undefined || isNobody(admission)) return admission;
  return {
    sure: AddressSet.EMPTY,
    possible: admission.possible,
    named: admission.named.map((source) => ({ ...source, doubtful: true })),
    doubts: [doubt, ...admission.doubts],
  };
}

export function isNobody({ possible, named }: Admission): boolean {
  return possible.isEmpty && named.length === 0;
}

/** Who gets past at least one. */
export function unite(admissions: readonly Admission[]): Admission {
  const repeated = admissions.filter((admission) => !isNobody(admission));
  if (repeated.every((admission) => admission === repeated[0])) return repeated[0] ?? NOBODY;
  const some = [...new Set(repeated)];
  const named = new Map<string, Named>();
  for (const source of some.flatMap((admission) => admission.named)) {
    if (!source.doubtful || !named.has(source.key)) named.set(source.key, source);
  }
  const sure = AddressSet.union(some.map((admission) => admission.sure));
  const isExact = some.every((admission) => admission.sure === admission.possible);
  return settle(
    sure,
    isExact ? sure : AddressSet.union(some.map(({ possible }) => possible)),
    [...named.values()],
    some,
  );
}

/** Who gets past both. */
export function intersect(a: Admission, b: Admission): Admission {
  if (a === EVERYBODY || b === EVERYBODY) return a === EVERYBODY ? b : a;
  const sure = a.sure.intersect(b.sure);
  const possible = a.sure === a.possible && b.sure === b.possible ? sure : a.possible.intersect(b.possible);
  const named = surviving(a, b).concat(surviving(b, a));
  return settle(
    sure,
    possible,
    named.length > 1 ? [...new Map(named.map((source) => [source.key, source])).values()] : named,
    [a, b],
  );
}

/** The named sources of one filter that another may let by, under the same name or by their addresses. */
function surviving({ named }: Admission, other: Admission): Named[] {
  if (named.length === 0) return [];
  const alsoNamed = new Set(other.named.map(({ key }) => key));
  const [inside, outside] = [PRIVATE_SPACE, OUTSIDE].map((space) => other.possible.overlaps(space));
  const fits = {
    'security-group': inside,
    vpc: inside,
    'elastic-ip': outside,
    'prefix-list': inside || outside,
    unknown: inside || outside,
  };
  return named.filter(({ key, kind }) => alsoNamed.has(key) || fits[kind]);
}

/** Drops the doubts that make no difference. */
function settle(sure: AddressSet, possible: AddressSet, named: Named[], from: readonly Admission[]): Admission {
  const isExact = sure === possible || sure.contains(possible);
  const doubts =
    isExact && !named.some(({ doubtful }) => doubtful)
      ? []
      : [...new Set(from.flatMap((admission) => admission.doubts))];
  return { sure, possible: isExact ? sure : possible, named, doubts };
}

/** Someone who connects, or is connected to. */
export interface Party {
  /** Every address that it may have. */
  readonly addresses: AddressSet;
  readonly groups: readonly Pick<Named, 'key' | 'unsettled'>[];
}

/** The party's addresses from which it gets past. */
export function passing({ sure, possible, named }: Admission, { addresses, groups }: Party): Admission {
  const admitted = groups.length === 0 ? undefined : groupsOf(named);
  const matches = groups.flatMap(({ key }) => admitted?.byKey.get(key) ?? []);
  if (matches.some(({ doubtful }) => !doubtful)) return exactly(addresses);
  const mayMatch =
    matches.length > 0 || admitted?.anyUnsettled || (admitted?.byKey.size && groups.some(({ unsettled }) => unsettled));
  return {
    sure: addresses.intersect(sure),
    possible: mayMatch ? addresses : addresses.intersect(possible),
    named: [],
    doubts: [],
  };
}

const groupIndexes = new WeakMap<readonly Named[], { byKey: Map<string, Named>; anyUnsettled: boolean }>();

function groupsOf(named: readonly Named[]): { byKey: Map<string, Named>; anyUnsettled: boolean } {
  let index = groupIndexes.get(named);
  if (!index) {
    const groups = named.filter(({ kind }) => kind === 'security-group');
    index = {
      byKey: new Map(groups.map((group) => [group.key, group])),
      anyUnsettled: groups.some(({ unsettled }) => unsettled),
    };
    groupIndexes.set(named, index);
  }
  return index;
}

/** The sources of an admission, for a message. */
export function sourceNames({ sure, named }: Admission): string[] {
  return [...sure.toStrings(), ...named.map(({ name }) => name)];
}
