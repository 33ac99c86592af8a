import { CfnResource, Lazy } from 'aws-cdk-lib';
import type * as ec2 from 'aws-cdk-lib/aws-ec2';
import { mark } from './marks';
import { DECLARED_SOURCES_METADATA_KEY, UNKNOWN_SOURCE } from '../core/acknowledgement';
import { Cidr, readCidr } from '../core/addresses';

/**
 * Records who was named for a resource, so that the check can tell a source that an override or an aspect writes into it.
 * @param resolved the sources with their tokens resolved. Tokens stay out of `Metadata`, where one could add an export or a dynamic reference.
 */
export function declareSources(resource: CfnResource, resolved: () => readonly unknown[]): void {
  const produce = () => {
    const sources = resolved();
    const known = sources.map((source) => typeof source === 'string' && readCidr(source)).filter((range) => range instanceof Cidr).map(String);
    return [...new Set(known), ...Array<string>(sources.length - known.length).fill(UNKNOWN_SOURCE)].join();
  };
  mark(resource, DECLARED_SOURCES_METADATA_KEY, Lazy.uncachedString({ produce }));
}

/** The same for a new group of ours, whose sources are named by an access or through `connections`. */
export function declareRules<Group extends ec2.ISecurityGroup>(group: Group): Group {
  const resource = group.node.defaultChild as ec2.CfnSecurityGroup;
  const named = resource.securityGroupIngress;
  const rules = (): ec2.CfnSecurityGroup.IngressProperty[] => resource.stack.resolve(named) ?? [];
  declareSources(resource, () => rules().map(({ cidrIp, cidrIpv6 }) => cidrIp ?? cidrIpv6));
  return group;
}
