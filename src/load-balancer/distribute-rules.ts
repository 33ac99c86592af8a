import { mergeNeighbours, ruleCost } from '../access/quota';
import { ResolvedAccess } from '../access/resolve';
import { FAMILIES, Family } from '../core/addresses';
import { PerimeterError } from '../core/errors';

/** One source on one port. */
export interface Rule {
  readonly port: number;
  readonly source: Pick<ResolvedAccess, 'ranges' | 'prefixLists' | 'groups'>;
  readonly cost: Record<Family, number>;
}

export interface Capacity {
  readonly where: string;
  readonly rulesPerGroup: number;
  readonly groups: number;
}

/**
 * Divides the rules of an access among as few security groups as they need; always at least one.
 *
 * A rule that moves to another group is missing for a moment of the deployment, so few must move when the list changes:
 *
 * - Groups fill in address order, so one more address moves at most one source out of each group.
 * - Adjacent ranges are always merged as if there were only one group. Merging just enough for the groups in use
 *   would split them all again when a group is added.
 */
export function distributeRules(access: ResolvedAccess, ports: readonly number[], capacity: Capacity): Rule[][] {
  const ranges = FAMILIES.flatMap((family) => {
    const ofFamily = access.ranges.filter((range) => range.family === family);
    const otherRules = ruleCost(access, family) - ofFamily.length;
    const rulesPerPort = Math.floor(capacity.rulesPerGroup / ports.length);
    return mergeNeighbours(ofFamily, rulesPerPort - otherRules);
  });
  const sortedPorts = [...ports].sort((a, b) => a - b);
  const rules = rulesOf({ ...access, ranges }, sortedPorts);

  const groups = Array.from({ length: capacity.groups }, () => ({ rules: [] as Rule[], used: { 4: 0, 6: 0 } }));
  for (const rule of rules) {
    const group = groups.find(({ used }) =>
      FAMILIES.every((family) => used[family] + rule.cost[family] <= capacity.rulesPerGroup),
    );
    if (!group) throw overQuota(rule, rules, ports.length, capacity);
    group.rules.push(rule);
    for (const family of FAMILIES) group.used[family] += rule.cost[family];
  }
  return groups.map((group) => group.rules).filter((placed) => placed.length > 0);
}

/** Security groups come first: their rules are resources of their own, which must not move when the ranges change. */
function rulesOf(access: ResolvedAccess, ports: readonly number[]): Rule[] {
  const nobody = { ...access, ranges: [], prefixLists: [], groups: [] };
  const largestListsFirst = [...access.prefixLists].sort((a, b) => b.maxEntries - a.maxEntries);
  const sources: ResolvedAccess[] = [
    ...access.groups.map((group) => ({ ...nobody, groups: [group] })),
    ...largestListsFirst.map((list) => ({ ...nobody, prefixLists: [list] })),
    ...access.ranges.map((range) => ({ ...nobody, ranges: [range] })),
  ];
  return sources.flatMap((source) =>
    ports.map((port) => ({ port, source, cost: { 4: ruleCost(source, 4), 6: ruleCost(source, 6) } })),
  );
}

function overQuota(
  unplaced: Rule,
  rules: readonly Rule[],
  portCount: number,
  { where, rulesPerGroup, groups }: Capacity,
): PerimeterError {
  const total = (family: Family) => rules.reduce((sum, { cost }) => sum + cost[family], 0);
  const [family] = FAMILIES.filter((each) => unplaced.cost[each] > 0).sort((a, b) => total(b) - total(a));
  const limit = `the limit is ${groups * rulesPerGroup}: ${rulesPerGroup} in each of ${groups} security group${groups === 1 ? '' : 's'}`;
  const fitsInTotal = total(family) <= groups * rulesPerGroup;
  const problem = fitsInTotal
    ? `A prefix list takes ${unplaced.cost[family]} rules of one security group, and none has that many left of its ${rulesPerGroup}.`
    : `The access needs ${total(family)} IPv${family} rules${portCount > 1 ? ` for ${portCount} listeners` : ''} even when merged exactly, and ${limit}.`;
  return new PerimeterError('allowlist-over-quota', {
    where,
    problem,
    fix: 'Name fewer sources or listeners, or have AWS raise the quota and set rulesPerSecurityGroup.',
  });
}
