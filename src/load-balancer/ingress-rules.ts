import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { IConstruct } from 'constructs';

/** An inbound rule, with its tokens resolved in `stack`. */
export interface IngressRule extends ec2.CfnSecurityGroup.IngressProperty {
  readonly stack: Stack;
}

/** The inbound rules that the app gives these groups, inline or as resources. Call this at synthesis. */
export function ingressRulesOf(app: IConstruct, groups: readonly ec2.ISecurityGroup[]): IngressRule[] {
  const ids = new Set(groups.map(({ securityGroupId }) => securityGroupId));
  const inline = groups
    .map((group) => group.node.defaultChild)
    .filter(ec2.CfnSecurityGroup.isCfnSecurityGroup)
    .flatMap((resource) => {
      const rules: ec2.CfnSecurityGroup.IngressProperty[] = resource.stack.resolve(resource.securityGroupIngress) ?? [];
      return rules.map((rule) => ({ ...rule, stack: resource.stack }));
    });
  const separate = app.node
    .findAll()
    .filter(ec2.CfnSecurityGroupIngress.isCfnSecurityGroupIngress)
    .filter(({ groupId }) => ids.has(groupId!));
  return [...inline, ...separate.map(resolveRule)];
}

function resolveRule(resource: ec2.CfnSecurityGroupIngress): IngressRule {
  const { stack, ipProtocol, fromPort, toPort, cidrIp, cidrIpv6, sourceSecurityGroupId, sourcePrefixListId } = resource;
  const rule = { ipProtocol, fromPort, toPort, cidrIp, cidrIpv6, sourceSecurityGroupId, sourcePrefixListId };
  return { ...stack.resolve(rule), stack };
}

/** False where the port range is not known. */
export function opensPort({ ipProtocol, fromPort, toPort }: IngressRule, port: number): boolean {
  if (ipProtocol === '-1') return true;
  const isTcp = ['tcp', '6'].includes(ipProtocol);
  return isTcp && Number(fromPort) <= port && port <= Number(toPort);
}

/** Whether a rule's source is this IPv4 range, prefix list or group ID, which may be a token. */
export function hasSource(rule: IngressRule, source: string): boolean {
  const ruleSource = rule.cidrIp ?? rule.sourcePrefixListId ?? rule.sourceSecurityGroupId;
  return JSON.stringify(ruleSource) === JSON.stringify(rule.stack.resolve(source));
}
