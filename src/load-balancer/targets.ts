import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { unlessMissing } from './unless-missing';
import { Warning } from '../core/errors';

export const NO_TARGETS: Warning = {
  code: 'no-targets',
  message: 'The load balancer has no targets. Give the prop "targets", or call addTarget.',
};

export function securityGroupsOf(target: object): ec2.ISecurityGroup[] {
  // An Auto Scaling group throws if its launch template has none.
  return unlessMissing(() => (target as Partial<ec2.IConnectable>).connections?.securityGroups) ?? [];
}

/** Lets the load balancer's group, and nothing else, into a target's groups. */
export function allowFromLoadBalancer(
  loadBalancer: ec2.ISecurityGroup,
  groups: readonly ec2.ISecurityGroup[],
  ports: Iterable<number>,
  target?: object,
) {
  // A target that is a construct registers itself, so its stack depends on the load balancer's.
  // Its rules must go into its own stack, or the two stacks would depend on each other.
  const targetStack = Construct.isConstruct(target) ? Stack.of(target) : undefined;
  for (const port of ports) {
    for (const group of groups) {
      if (Stack.of(group) === targetStack) {
        group.connections.allowFrom(loadBalancer, ec2.Port.tcp(port), 'Load balancer to target');
      } else {
        loadBalancer.connections.allowTo(group, ec2.Port.tcp(port), 'Load balancer to target');
      }
    }
  }
}
