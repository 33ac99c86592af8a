import { Lazy } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { ResolvedAccess } from './resolve';

/**
 * Opens a port of one security group to the sources.
 * A source that is a security group also gets the matching egress rule.
 * `label` is the description of each rule whose source has none.
 */
export function allowIngress(
  group: ec2.ISecurityGroup,
  port: ec2.Port,
  sources: Pick<ResolvedAccess, 'ranges' | 'prefixLists' | 'groups'>,
  label?: string,
): void {
  for (const { text, family, description } of sources.ranges) {
    group.addIngressRule(
      new InlinePeer(text, family === 4 ? { cidrIp: text } : { cidrIpv6: text }),
      port,
      description ?? label ?? 'Allowlist',
    );
  }
  for (const { id } of sources.prefixLists) {
    group.addIngressRule(
      new InlinePeer(id, { sourcePrefixListId: id, sourceSecurityGroupOwnerId: emptyTokenFor(id) }),
      port,
      label ?? 'Prefix list',
    );
  }
  for (const peer of sources.groups) group.connections.allowFrom(peer, port, label ?? 'Security group');
}

const emptyTokens = new Map<string, string>();

/**
 * CDK drops an inline rule as a duplicate if it differs from another only in its prefix list.
 * A token of its own in another field keeps each rule distinct, and resolves to nothing in the template.
 */
function emptyTokenFor(prefixListId: string): string {
  if (!emptyTokens.has(prefixListId)) emptyTokens.set(prefixListId, Lazy.string({ produce: () => undefined }));
  return emptyTokens.get(prefixListId)!;
}

/**
 * A peer whose rule is written inline in the group.
 * A separate rule would need a logical ID, which cannot be made from a token.
 */
class InlinePeer implements ec2.IPeer {
  public readonly canInlineRule = true;
  public readonly connections: ec2.Connections = new ec2.Connections({ peer: this });

  constructor(
    public readonly uniqueId: string,
    private readonly source: ec2.IngressRuleConfig,
  ) {}

  public toIngressRuleConfig(): ec2.IngressRuleConfig {
    return this.source;
  }

  public toEgressRuleConfig(): ec2.EgressRuleConfig {
    const { cidrIp, cidrIpv6, sourcePrefixListId } = this.source;
    return { cidrIp, cidrIpv6, destinationPrefixListId: sourcePrefixListId };
  }
}
