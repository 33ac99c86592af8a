import { listSome } from '../../../core/text';
import { IPV4, IPV6, OUTSIDE, unite } from '../../model/aws/admission';
import { Catalog } from '../../model/aws/catalog';
import { through } from '../../model/aws/gate';
import { LoadBalancer, trafficOf } from '../../model/aws/load-balancers';
import { internetRoute } from '../../model/aws/routes';
import { groupsAdmit } from '../../model/aws/security-groups';
import { textOf } from '../../model/values';
import { Rule, Violation } from '../rule';

export const noInternetRoute: Rule = {
  id: 'no-internet-route',
  group: 'Locked out',
  severity: 'error',
  summary: 'An internet-facing load balancer is in a subnet that has no route to an internet gateway.',
  explanation:
    'It deploys, and connections to its address in that subnet time out, since the replies go to a NAT gateway or nowhere. ' +
    'A load balancer with no `Scheme` is internet-facing. A dual-stack one needs a route for IPv6 too; lacking only that is a warning.',
  remedy: 'Move it to public subnets, or set `Scheme` to `internal`.',
  check: ({ aws }) =>
    aws.loadBalancers
      .filter(({ internetFacing }) => internetFacing)
      .flatMap((balancer) => unrouted(aws.catalog, balancer)),
};

function unrouted(catalog: Catalog, { resource, subnets, addressType, groups, listeners }: LoadBalancer): Violation[] {
  const type = textOf(addressType, 'ipv4');
  const families = type === 'dualstack-without-public-ipv4' ? [IPV6] : type === 'dualstack' ? [IPV4, IPV6] : [IPV4];
  const admitted = unite(
    listeners.flatMap(trafficOf).map((traffic) => groupsAdmit(catalog, groups, 'ingress', traffic)),
  ).possible.intersect(OUTSIDE);
  for (const family of families) {
    const clients = admitted.overlaps(family) ? admitted.intersect(family) : OUTSIDE.intersect(family);
    const cutOff = subnets.filter((subnet) => !through(internetRoute(catalog, subnet)).possible.overlaps(clients));
    if (cutOff.length === 0) continue;
    const names = `${cutOff.length > 1 ? 'subnets' : 'subnet'} ${listSome(
      cutOff.map(({ name }) => name),
      3,
    )}`;
    return [
      {
        subject: resource,
        severity: family === families[0] ? undefined : 'warning',
        message: `It is internet-facing, but no${family === IPV6 ? ' IPv6' : ''} route leads from ${names} to its clients through an internet gateway.`,
        fix: 'Put it in public subnets, or make it internal.',
      },
    ];
  }
  return [];
}
