import { Problem, violationsOf } from './violations';
import { Catalog } from '../../model/aws/catalog';
import { Cluster } from '../../model/aws/clusters';
import { Host } from '../../model/aws/hosts';
import { LoadBalancer } from '../../model/aws/load-balancers';
import { Subnet, vpcOf, zoneOf, zonesOf } from '../../model/aws/subnets';
import { TYPE } from '../../model/aws/types';
import { isAbsent, resourceOf, textOf } from '../../model/values';
import { Unknown } from '../../read/inputs';
import { Rule } from '../rule';

const ZONES_WITHOUT_EKS = ['use1-az3', 'usw1-az2', 'cac1-az3'];

/** As in `us-west-2-lax-1a`. */
const LOCAL_ZONE = /-\d+-[a-z]+\d*-/;

export const invalidSubnets: Rule = {
  id: 'invalid-subnets',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A cluster or load balancer cannot be placed in its subnets.',
  explanation:
    'An EKS cluster and an Application Load Balancer need subnets in two zones. A load balancer takes one subnet in each zone, and a ' +
    'dual-stack one needs IPv6 ranges there. Subnets and security groups must be in one VPC. ' +
    `The zones with the IDs ${ZONES_WITHOUT_EKS.join(', ')} cannot hold a cluster.`,
  remedy: 'Select one subnet in each of at least two zones.',
  *check({ aws: { catalog, clusters, loadBalancers } }) {
    for (const cluster of clusters) {
      yield* violationsOf(cluster.resource, [...clusterProblems(cluster), ...otherVpcs(cluster)]);
    }
    for (const balancer of loadBalancers) {
      yield* violationsOf(balancer.resource, [...balancerProblems(catalog, balancer), ...otherVpcs(balancer)]);
    }
  },
};

/** An unknown item may be a whole list, and Outposts and Local Zones make do with one subnet. */
function* tooFewZones(subnets: readonly Subnet[], who: string): Iterable<Problem> {
  const isExempt = (subnet: Subnet) =>
    subnet.value instanceof Unknown ||
    subnet.resource?.properties.OutpostArn ||
    LOCAL_ZONE.test(zoneOf(subnet)?.name ?? '');
  if (subnets.length === 0 || subnets.some(isExempt) || new Set<unknown>(zonesOf(subnets) ?? subnets).size > 1) return;
  yield [`Its subnets are all in one zone, and ${who} needs two.`, 'Add a subnet in another zone.'];
}

function* clusterProblems({ resource, subnets }: Cluster): Iterable<Problem> {
  if (isAbsent(resource.properties.OutpostConfig)) yield* tooFewZones(subnets, 'an EKS cluster');
  for (const subnet of subnets) {
    const zone = zoneOf(subnet)?.name ?? '';
    if (ZONES_WITHOUT_EKS.includes(zone)) {
      yield [`Subnet ${subnet.name} is in ${zone}, which cannot hold an EKS cluster.`, 'Use another zone.'];
    }
  }
}

function* balancerProblems(catalog: Catalog, { type, subnets, addressType }: LoadBalancer): Iterable<Problem> {
  const zones = zonesOf(subnets) ?? [];
  const firstIn = new Map<string, Subnet>();
  for (const [index, zone] of zones.entries()) {
    const other = firstIn.get(zone);
    if (other) {
      yield [
        `Subnets ${other.name} and ${subnets[index].name} are both in ${zone}.`,
        'Select one subnet in each zone (in CDK, onePerAz: true).',
      ];
      return;
    }
    firstIn.set(zone, subnets[index]);
  }
  if (type === 'application') yield* tooFewZones(subnets, 'an Application Load Balancer');
  const local = type === 'network' && subnets.find((subnet) => LOCAL_ZONE.test(zoneOf(subnet)?.name ?? ''));
  if (local) {
    yield [
      `Subnet ${local.name} is in a Local Zone, where AWS documents no Network Load Balancers.`,
      'Use a zone of the Region itself.',
      'warning',
    ];
  }

  const withoutIpv6 =
    textOf(addressType)?.startsWith('dualstack') &&
    subnets.find(
      ({ resource, vpc, value }) =>
        resource &&
        vpc &&
        isAbsent(resource.properties.Ipv6CidrBlock ?? resource.properties.Ipv6IpamPoolId) &&
        catalog.linksTo(value, 'AWS::EC2::SubnetCidrBlock', 'SubnetId').length === 0,
    );
  if (withoutIpv6) {
    yield [
      `It is dual-stack, and subnet ${withoutIpv6.name} has no IPv6 range.`,
      'Give the VPC and its subnets IPv6 ranges.',
    ];
  }
}

function* otherVpcs({ subnets, groups }: Host): Iterable<Problem> {
  const vpc = vpcOf(subnets);
  for (const { name, resource } of [...subnets, ...groups]) {
    const other = resourceOf(resource?.properties.VpcId, TYPE.vpc);
    if (vpc && other && other !== vpc) {
      yield [`It is in VPC ${vpc.id}, and ${name} is in ${other.id}.`, 'Use subnets and groups of one VPC.'];
    }
  }
}
