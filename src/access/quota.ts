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

/** Checks a construct's `rulesPerSecurityGroup` prop, and gives it its default. */
export function ruleQuota(where: string, rulesPerSecurityGroup: number = QUOTAS.rulesPerSecurityGroup): number {
  return requireWithin(where, 'rulesPerSecurityGroup', rulesPerSecurityGroup, {
    min: 1,
    max: QUOTAS.rulesPerInterface,
  });
}

/** The checker assumes AWS's default quota, so a raised one must be acknowledged or it would report the extra rules. */
export function quotaAcknowledgement(rulesPerGroup: number): Record<string, string> {
  return rulesPerGroup > QUOTAS.rulesPerSecurityGroup
    ? { 'security-group-quota': `The account's quota is ${rulesPerGroup} rules per group.` }
    : {};
}

/** Merges ranges until the rules for one port fit the quota, or refuses. AWS counts IPv4 and IPv6 rules separately. */
export function fitRuleQuota(access: ResolvedAccess, quota: Quota): ResolvedAccess {
  const ranges = FAMILIES.flatMap((family) => {
    const ofFamily = access.ranges.filter((range) => range.family === family);
    const otherRules = ruleCost(access, family) - ofFamily.length;
    return mergeToFit(ofFamily, otherRules, quota, `IPv${family} rules`);
  });
  return { ...access, ranges };
}

/** Like `fitRuleQuota`, for a list in which IPv4 and IPv6 ranges count together. */
export function fitListQuota(ranges: readonly AccessRange[], quota: Quota): AccessRange[] {
  return mergeToFit(ranges, 0, quota, 'ranges');
}

/** How many rules of the family the access takes for one port. A security group counts in both families. */
export function ruleCost({ ranges, prefixLists, groups }: ResolvedAccess, family: Family): number {
  const listCost = prefixLists
    .filter((list) => list.family === family)
    .reduce((sum, { maxEntries }) => sum + maxEntries, 0);
  return ranges.filter((range) => range.family === family).length + listCost + groups.length;
}

function mergeToFit(
  ranges: readonly AccessRange[],
  otherRules: number,
  { where, limit, holder, fix }: Quota,
  unit: string,
): AccessRange[] {
  const merged = mergeNeighbours(ranges, limit - otherRules);
  const count = merged.length + otherRules;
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
    // A joined block may in turn be the upper half of a larger one.
    while (excess > 0) {
      const block = blockOfHalves(merged.at(-1)?.cidr, range.cidr);
      if (!block) break;
      const lowerHalf = merged.pop()!;
      const labels = new Set([lowerHalf, range].flatMap(({ description }) => description?.split('; ') ?? []));
      range = knownAccessRange(block, ruleDescription([...labels].join('; ')));
      excess--;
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
