import { Problem, violationsOf } from './violations';
import { FAMILIES, Family } from '../../../core/addresses';
import { QUOTAS } from '../../../core/limits';
import { Catalog } from '../../model/aws/catalog';
import {
  DIRECTIONS,
  GroupRule,
  groupsWithRules,
  ruleIdentity,
  rulesOf,
  SecurityGroup,
} from '../../model/aws/security-groups';
import { TYPE } from '../../model/aws/types';
import { at, isAbsent, isOpaque, numberOf, resourceOf, textOf } from '../../model/values';
import { Rule } from '../rule';

const { rulesPerSecurityGroup, securityGroupsPerInterface } = QUOTAS;

export const securityGroupQuota: Rule = {
  id: 'security-group-quota',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A security group has more rules, or a load balancer more groups, than an account allows by default.',
  explanation:
    `A group takes ${rulesPerSecurityGroup} rules for each direction and address family. A rule that names a group counts in both ` +
    "families, and one that names a prefix list counts as the list's `MaxEntries`, however few entries it holds. " +
    `A load balancer takes ${securityGroupsPerInterface} groups; for a Network Load Balancer that is unconfirmed, and a warning.`,
  remedy:
    "Merge ranges, or spread them over more groups. If your account's quota is higher, acknowledge this rule with that reason.",
  *check({ aws: { catalog, loadBalancers } }) {
    for (const { group, subject } of groupsWithRules(catalog)) yield* violationsOf(subject, overfull(catalog, group));
    for (const { resource, groups, type } of loadBalancers) {
      const count = groups.filter(({ unsettled }) => !unsettled).length;
      if (count <= securityGroupsPerInterface) continue;
      yield {
        subject: resource,
        severity: type === 'network' ? 'warning' : undefined,
        message: `It has ${count} security groups, and the default quota is ${securityGroupsPerInterface}.`,
        fix: 'Merge some of the groups.',
      };
    }
  },
};

function* overfull(catalog: Catalog, group: SecurityGroup): Iterable<Problem> {
  for (const direction of DIRECTIONS) {
    const written = rulesOf(catalog, group, direction).filter(({ doubt, fields }) => !doubt && !isOpaque(fields));
    if (written.length <= rulesPerSecurityGroup && written.every(({ prefixList }) => isAbsent(prefixList))) continue;
    const rules = [...new Map(written.map((rule) => [ruleIdentity(rule), rule])).values()];
    for (const family of FAMILIES) {
      const count = rules.reduce((sum, rule) => sum + cost(rule, family), 0);
      if (count <= rulesPerSecurityGroup) continue;
      const lists = rules.some(({ prefixList }) => prefixList) ? ', counting each prefix list as its MaxEntries' : '';
      yield [
        `Security group ${group.name} needs ${count} ${direction} rules for IPv${family}${lists}, and the default quota is ${rulesPerSecurityGroup}.`,
        'Merge ranges, spread them over more groups, or have the quota raised.',
      ];
    }
  }
}

/** The least that a rule costs. */
function cost({ fields, group, prefixList }: GroupRule, family: Family): number {
  if (!isAbsent(group)) return 1;
  if (isAbsent(prefixList)) return isAbsent(at(fields, family === 4 ? 'CidrIp' : 'CidrIpv6')) ? 0 : 1;
  const list = resourceOf(prefixList, TYPE.prefixList)?.properties;
  return textOf(list?.AddressFamily) === `IPv${family}` ? (numberOf(list?.MaxEntries) ?? 1) : 0;
}
