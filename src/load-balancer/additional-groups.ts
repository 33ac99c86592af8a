import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { ingressRulesOf, opensPort } from './ingress-rules';
import { ApiLoadBalancerOptions } from './options';
import { ResolvedAccess } from '../access/resolve';
import { PerimeterError } from '../core/errors';
import { quote } from '../core/text';
import { warn } from '../private/warn';

interface ApiLoadBalancer extends ec2.IConnectable {
  readonly securityGroup: ec2.ISecurityGroup;
  readonly loadBalancer: ec2.IConnectable;
}

/**
 * The user's groups, whether given as a prop or added later through the `connections` of the construct
 * or of its load balancer.
 */
export function additionalGroupsOf(
  construct: ApiLoadBalancer,
  { additionalSecurityGroups = [] }: ApiLoadBalancerOptions,
): ec2.ISecurityGroup[] {
  const all = [
    ...additionalSecurityGroups,
    ...construct.connections.securityGroups,
    ...construct.loadBalancer.connections.securityGroups,
  ];
  const additional = all.filter((group) => group !== construct.securityGroup);
  const byId = new Map(additional.map((group) => [group.securityGroupId, group]));
  return [...byId.values()];
}

/** A load balancer admits whoever any of its groups admits, so each further group could widen the access. Call this at synthesis. */
export function requireNoWidening(
  scope: Construct,
  groups: readonly ec2.ISecurityGroup[],
  access: ResolvedAccess,
  ports: readonly number[],
): void {
  if (access.wholeInternet) return;
  for (const group of groups) {
    for (const rule of ingressRulesOf(scope.node.root, [group])) {
      const port = ports.find((each) => opensPort(rule, each));
      if (port === undefined) continue;
      const source = rule.cidrIp ?? rule.cidrIpv6 ?? rule.sourcePrefixListId ?? rule.sourceSecurityGroupId;
      throw new PerimeterError('additional-group-widens-access', {
        where: scope.node.path,
        problem: `The additional security group ${group.node.path} opens port ${port} to ${quote(source)}.`,
        fix: 'Name that source in "access" and remove the rule, or attach another group.',
      });
    }
    if (!ec2.CfnSecurityGroup.isCfnSecurityGroup(group.node.defaultChild)) {
      warn(scope, {
        code: 'additional-group-unknown',
        message: `The rules of the imported security group ${group.node.path} are not known. Whoever it admits can connect, whatever "access" says.`,
      });
    }
  }
}
