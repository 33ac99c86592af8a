import { AccessRange, knownAccessRange, ResolvedAccess } from './resolve';
import { ruleDescription } from './rule-description';
import { Cidr, FAMILIES, Family } from '../core/addresses';
import { PerimeterError } from '../core/errors';
import { QUOTAS } from '../core/limits';
import { requireWithin } from '../core/validate';

export interface Quota {
  readonly where: string;
  readonly limit: number;
  /** What holds the entries, as in "one security group". */
  readonly holder: string;
  readonly fix: string;
}

/** The `rulesPerSecurityGroup` prop of any construct. */
export function ruleQuota(where: string, rulesPerSecurityGroup: number = QUOTAS.rulesPerSecurityGroup): number {
  return requireWithin(where, 'rulesPerSecurityGroup', rulesPerSecurityGroup, {
    min: 1,
    max: QUOTAS.rulesPerInterface,
  });
}

/** The checker knows only AWS's default quota. */
export function quotaAcknowledgement(rulesPerGroup: number): Record<string, string> {
  return rulesPerGroup > QUOTAS.rulesPerSecurityGroup
    ? { 'security-group-quota': `The account's quota is ${rulesPerGroup} rules per group.` }
    : {};
}

/** Fits the access into so many security group rules for one port. Each address family has the quota to itself. */
export function fitRuleQuota(access: ResolvedAccess, quota: Quota): ResolvedAccess {
  const ranges = FAMILIES.flatMap((family) => {
    const own = access.ranges.filter((range) => range.family === family);
    return fit(own, ruleCost(access, family) - own.length, quota, `IPv${family} rules`);
  });
  return { ...access, ranges };
}

/** Fits ranges into a plain list that both families share. */
export function fitListQuota(ranges: readonly AccessRange[], quota: Quota): AccessRange[] {
  return fit(ranges, 0, quota, 'ranges');
}

/** How many rules of the family the access takes for one port. A security group counts in both families. */
export function ruleCost({ ranges, prefixLists, groups }: ResolvedAccess, family: Family): number {
  const listCost = prefixLists
    .filter((list) => list.family === family)
    .reduce((sum, { maxEntries }) => sum + maxEntries, 0);
  return ranges.filter((range) => range.family === family).length + listCost + groups.length;
}

function fit(
  ranges: readonly AccessRange[],
  fixedCost: number,
  { where, limit, holder, fix }: Quota,
  unit: string,
): AccessRange[] {
  const merged = mergeNeighbours(ranges, limit - fixedCost);
  const count = merged.length + fixedCost;
  if (count <= limit) return merged;
  throw new PerimeterError('allowlist-over-quota', {
    where,
    problem: `The access needs ${count} ${unit} even when merged exactly, and the limit for ${holder} is ${limit}.`,
    fix,
  });
}

/** Joins two halves of a block into the block, lowest addresses first, until at most `limit` ranges are left or none can join. */
export function mergeNeighbours(ranges: readonly AccessRange[], limit: number): AccessRange[] {
  const merged: AccessRange[] = [];
  let excess = ranges.length - limit;
  for (let range of ranges) {
    for (let whole; excess > 0 && (whole = blockOfHalves(merged.at(-1)?.cidr, range.cidr)); excess--) {
      const labels = new Set([merged.pop()!, range].flatMap(({ description }) => description?.split('; ') ?? []));
      range = knownAccessRange(whole, ruleDescription([...labels].join('; ')));
    }
    merged.push(range);
  }
  return merged;
}

function blockOfHalves(low?: Cidr, high?: Cidr): Cidr | undefined {
  if (!low || !high || low.prefixLength !== high.prefixLength || low.prefixLength === 0) return undefined;
  const whole = new Cidr(low.family, low.first, low.prefixLength - 1);
  return whole.contains(high) ? whole : undefined;
}
