import { listenerViolations, Problem, violationsOf } from './violations';
import { AddressSet, Cidr, PRIVATE_SPACE, readCidr } from '../../../core/addresses';
import { quote } from '../../../core/text';
import { Catalog } from '../../model/aws/catalog';
import { Listener, listenerLabel, LoadBalancer } from '../../model/aws/load-balancers';
import { vpcOf, vpcRanges } from '../../model/aws/subnets';
import { TargetGroup, targetGroupsOf } from '../../model/aws/target-groups';
import { TYPE } from '../../model/aws/types';
import { at, listOf, resourceOf, textOf } from '../../model/values';
import { Reference } from '../../read/inputs';
import { Rule } from '../rule';

export const invalidTarget: Rule = {
  id: 'invalid-target',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A target does not fit its target group, or the group its load balancer.',
  explanation:
    'An `ip` target must be a private address or lie in the VPC. A group with no `TargetType` takes instance IDs, and only such a ' +
    "group can hold an Auto Scaling group. A group must be in its load balancer's VPC, and an IPv6 group needs a dual-stack load balancer.",
  remedy: 'Register targets by their private addresses, in a group of the matching type.',
  *check({ aws: { catalog, loadBalancers } }) {
    for (const group of targetGroupsOf(catalog)) yield* violationsOf(group.resource, targetProblems(catalog, group));
    yield* listenerViolations(loadBalancers, groupProblems);
  },
};

function* targetProblems(catalog: Catalog, { resource, targetType, family, targets }: TargetGroup): Iterable<Problem> {
  const ranges = vpcRanges(catalog, resourceOf(resource.properties.VpcId, TYPE.vpc));
  for (const id of listOf(resource.properties.Targets).map((target) => at(target, 'Id'))) {
    const text = textOf(id);
    const address = text === undefined || text.includes('/') ? undefined : readCidr(text);
    const isInstance =
      text?.startsWith('i-') || (resourceOf(id, TYPE.instance) && (id as Reference).attribute === undefined);
    if (targetType === 'instance' && address instanceof Cidr) {
      yield [`It takes instance IDs, and target ${quote(text)} is an address.`, 'Set TargetType to ip.'];
    } else if (targetType === 'ip' && (isInstance || (text !== undefined && !(address instanceof Cidr)))) {
      yield [
        `It takes addresses, and target ${text ? quote(text) : (id as Reference).resource.id} is not one.`,
        "Give the target's private address.",
      ];
    } else if (targetType === 'ip' && address instanceof Cidr && family && address.family !== family) {
      yield [`It takes IPv${family} addresses, and target ${text} is not one.`, 'Use a target group for each family.'];
    } else if (targetType === 'ip' && address instanceof Cidr && address.family === 4) {
      if (PRIVATE_SPACE.union(ranges ?? AddressSet.EMPTY).contains(AddressSet.of([address]))) continue;
      yield [
        `Target ${text} is a public address${ranges ? ' outside the VPC' : ''}.`,
        "Give the target's private address.",
        ranges ? undefined : 'warning',
      ];
    }
  }
  const scaled = targets.find(({ host, doubt }) => !doubt && host?.resource.type === TYPE.autoScalingGroup);
  if (scaled && targetType && targetType !== 'instance') {
    yield [
      `Its TargetType is ${targetType}, so it cannot hold the Auto Scaling group ${scaled.name}.`,
      'Set TargetType to instance.',
    ];
  }
}

function* groupProblems(listener: Listener, { subnets, addressType }: LoadBalancer): Iterable<Problem> {
  const vpc = vpcOf(subnets);
  for (const { name, resource, family } of listener.backends) {
    const groupVpc = resourceOf(resource?.properties.VpcId, TYPE.vpc);
    if (vpc && groupVpc && vpc !== groupVpc) {
      yield [
        `${listenerLabel(listener)} is in VPC ${vpc.id}, and ${name} is in ${groupVpc.id}.`,
        "Create the target group in the load balancer's VPC.",
      ];
    }
    if (family === 6 && textOf(addressType, 'ipv4') === 'ipv4') {
      yield [
        `${listenerLabel(listener)} forwards to the IPv6 group ${name}, and the load balancer has no IPv6.`,
        'Set IpAddressType to dualstack.',
      ];
    }
  }
}
