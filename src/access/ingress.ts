import { Lazy } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { ResolvedAccess } from './resolve';

/** Opens a port of one security group to the sources, and lets those that are groups out to it. `label` describes rules that have none. */
export function admit(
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
      new InlinePeer(id, { sourcePrefixListId: id, sourceSecurityGroupOwnerId: blankFor(id) }),
      port,
      label ?? 'Prefix list',
    );
  }
  for (const peer of sources.groups) group.connections.allowFrom(peer, port, label ?? 'Security group');
}

const blanks = new Map<string, string>();

/** CDK takes two inline rules that differ only in their prefix list for one. This token tells them apart, and resolves to nothing. */
function blankFor(prefixListId: string): string {
  if (!blanks.has(prefixListId)) blanks.set(prefixListId, Lazy.string({ produce: () => undefined }));
  return blanks.get(prefixListId)!;
}

/** A source whose rule stands inside its group, so that it needs no logical ID, which a token could not give. */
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
