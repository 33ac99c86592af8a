// The security groups and rule resources of a construct tree, before their tokens are resolved.
import { CfnResource, ITokenResolver, Tokenization } from 'aws-cdk-lib';
import type * as ec2 from 'aws-cdk-lib/aws-ec2';
import { IConstruct } from 'constructs';
import { TYPE } from '../check/sources/cloudformation/types';

/** An inbound rule as CDK holds it, with its tokens. */
export type IngressRule = ec2.CfnSecurityGroup.IngressProperty;

export function isGroup({ cfnResourceType }: CfnResource): boolean {
  return cfnResourceType === TYPE.securityGroup;
}

export function isRule({ cfnResourceType }: CfnResource): boolean {
  return cfnResourceType === TYPE.ingressRule;
}

export function ruleResourcesIn(scope: IConstruct): CfnResource[] {
  return scope.node.findAll().filter(CfnResource.isCfnResource).filter(isRule);
}

/** None for an imported group. */
export function groupResourceOf({ node: { defaultChild } }: ec2.ISecurityGroup): CfnResource | undefined {
  return CfnResource.isCfnResource(defaultChild) && isGroup(defaultChild) ? defaultChild : undefined;
}

export function groupIdOf(resource: CfnResource): string | undefined {
  return isGroup(resource)
    ? (resource as ec2.CfnSecurityGroup).attrGroupId
    : (resource as ec2.CfnSecurityGroupIngress).groupId;
}

/** Opens one token, and leaves those inside it for the time when references between stacks can be resolved. */
const SHALLOW: ITokenResolver = {
  resolveToken: (token, context) => token.resolve(context),
  resolveString: (fragments) => fragments,
  resolveList: (list) => list,
};

/** Makes the function that lists a resource's rules. A group's list grows with each `addIngressRule`. */
export function rulesIn(resource: CfnResource): () => IngressRule[] {
  if (isGroup(resource)) {
    const list = (resource as ec2.CfnSecurityGroup).securityGroupIngress;
    const opened = () =>
      Tokenization.isResolvable(list) ? Tokenization.resolve(list, { scope: resource, resolver: SHALLOW }) : list;
    return () => [opened() ?? []].flat();
  }
  const { groupId, ipProtocol, fromPort, toPort, cidrIp, cidrIpv6 } = resource as ec2.CfnSecurityGroupIngress;
  const { sourcePrefixListId, sourceSecurityGroupId, sourceSecurityGroupName } =
    resource as ec2.CfnSecurityGroupIngress;
  const peer = { cidrIp, cidrIpv6, sourcePrefixListId, sourceSecurityGroupId, sourceSecurityGroupName };
  const rules = [{ groupId, ipProtocol, fromPort, toPort, ...peer }];
  return () => rules;
}

/** A token that stands for a whole rule is spelt that way already. */
export function asInTemplate(rule: IngressRule): unknown {
  if (typeof rule !== 'object' || Tokenization.isResolvable(rule)) return rule;
  const fields = Object.entries(rule).filter(([name]) => name !== 'description');
  return Object.fromEntries(fields.map(([name, value]) => [name[0].toUpperCase() + name.slice(1), value]));
}
