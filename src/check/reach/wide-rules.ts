// The security group rules that let far too many in.
import { Path, through } from './path';
import { inboundRules, rangesOf } from './security-groups';
import { tooWideFamily } from '../../core/addresses';
import { uniqueBy } from '../collections';
import { SecurityGroup, SecurityGroupRule } from '../model/security-group';
import { Traffic } from '../model/traffic';

/** A rule that surely admits more than an allowlist may hold. */
export interface WideRule {
  readonly group: SecurityGroup;
  readonly rule: SecurityGroupRule;
}

export function wideRulesIn(groups: readonly SecurityGroup[], traffic: Traffic): WideRule[] {
  return groups.flatMap((group) =>
    inboundRules([group], traffic)
      .filter((rule) => !rule.doubt && tooWideFamily(rangesOf(rule)))
      .map((rule) => ({ group, rule })),
  );
}

/** Those on the ways that so many get through, whether they guard the endpoint, its targets or a load balancer in front. */
export function wideRulesOn(path: Path): WideRule[] {
  if (!tooWideFamily(through(path).sure)) return [];
  if ('kind' in path) return path.kind === 'security-group' ? wideRulesIn(path.groups, path.traffic) : [];
  return uniqueBy(('any' in path ? path.any : path.all).flatMap(wideRulesOn), ({ rule }) => rule);
}
