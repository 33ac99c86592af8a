import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { ResolvedAccess } from '../access/resolve';
import { FAMILIES, Family } from '../core/addresses';
import { PerimeterError } from '../core/errors';
import { RuleDeclarations } from '../validation/declarations';
import { IngressRule } from '../validation/rule-resources';

/** Refuses a group that rules added through `connections` have taken over the quota. Call this at synthesis. */
export function requireWithinQuota(
  scope: Construct,
  group: ec2.ISecurityGroup,
  access: ResolvedAccess,
  rulesPerGroup: number,
): void {
  const rules = RuleDeclarations.of(scope).rulesOf([group]);
  const countIn = (family: Family) => rules.reduce((sum, rule) => sum + costOf(rule, family, access), 0);
  const count = Math.max(...FAMILIES.map(countIn));
  if (count <= rulesPerGroup) return;
  throw new PerimeterError('allowlist-over-quota', {
    where: scope.node.path,
    problem: `With those added through "connections", ${group.node.path} has ${count} inbound rules, and the limit is ${rulesPerGroup}.`,
    fix: 'Name the sources in "access", where they are merged, or have AWS raise the quota and set rulesPerSecurityGroup.',
  });
}

function costOf(rule: IngressRule, family: Family, { prefixLists }: ResolvedAccess): number {
  if (rule.sourceSecurityGroupId !== undefined) return 1;
  const list = prefixLists.find(({ id }) => id === rule.sourcePrefixListId);
  if (list) return list.family === family ? list.maxEntries : 0;
  const ruleFamily = rule.cidrIpv6 === undefined ? 4 : 6;
  return ruleFamily === family ? 1 : 0;
}
