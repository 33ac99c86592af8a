import { CfnResource } from 'aws-cdk-lib';
import type * as ec2 from 'aws-cdk-lib/aws-ec2';
import type { CfnCluster } from 'aws-cdk-lib/aws-eks';
import type { CfnLoadBalancer } from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { IConstruct } from 'constructs';
import { Declaration } from '../check/sources/cloudformation/template/resource';
import { TYPE } from '../check/sources/cloudformation/types';

/** With its tokens. A lazy list among them still follows what `connections` adds. */
type Unresolved = Declaration<unknown>;

const byApp = new WeakMap<IConstruct, Map<CfnResource, Unresolved>>();

/** Notes whom a resource admits as it is now, before an override or an aspect can act. */
export function declare(resource: CfnResource, declaration = currentOf(resource)): void {
  if (!declaration) return;
  const { root } = resource.node;
  if (!byApp.has(root)) byApp.set(root, new Map());
  byApp.get(root)!.set(resource, declaration);
}

export function isDeclared(resource: CfnResource): boolean {
  return byApp.get(resource.node.root)?.has(resource) ?? false;
}

/** An app's declarations as its templates would spell them, by construct path. Call this after synthesis. */
export function declarationsOf(app: IConstruct): Map<string, Unresolved> {
  return new Map(
    [...(byApp.get(app) ?? [])].map(([resource, declaration]) => {
      const resolved: Declaration<object[]> = resource.stack.resolve(declaration);
      return [
        resource.node.path,
        { ...resolved, rules: 'rules' in declaration ? (resolved.rules ?? []).map(capitalizeKeys) : undefined },
      ];
    }),
  );
}

function currentOf(resource: CfnResource): Unresolved | undefined {
  switch (resource.cfnResourceType) {
    case TYPE.securityGroup:
      return { rules: (resource as ec2.CfnSecurityGroup).securityGroupIngress };
    case TYPE.ingressRule: {
      const { ipProtocol, fromPort, toPort, cidrIp, cidrIpv6, sourcePrefixListId, sourceSecurityGroupId } =
        resource as ec2.CfnSecurityGroupIngress;
      return { rules: [{ ipProtocol, fromPort, toPort, cidrIp, cidrIpv6, sourcePrefixListId, sourceSecurityGroupId }] };
    }
    case TYPE.loadBalancer:
    case TYPE.classicLoadBalancer:
      return { groups: (resource as CfnLoadBalancer).securityGroups };
    case TYPE.cluster: {
      const network = (resource as CfnCluster).resourcesVpcConfig as CfnCluster.ResourcesVpcConfigProperty;
      return { groups: network.securityGroupIds?.slice(), sources: network.publicAccessCidrs?.slice() };
    }
    default:
      return undefined;
  }
}

function capitalizeKeys(fields: object): object {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key[0].toUpperCase() + key.slice(1), value]));
}
