import { Problem, violationsOf } from './violations';
import { listSome, quote } from '../../../core/text';
import { AwsModel } from '../../model/aws';
import { isNobody, OUTSIDE, sourceNames, unite } from '../../model/aws/admission';
import { ATTRIBUTE } from '../../model/aws/attributes';
import { balancerAttribute, LoadBalancer, trafficOf } from '../../model/aws/load-balancers';
import { isReachedPrivately } from '../../model/aws/private-clients';
import { groupsAdmit } from '../../model/aws/security-groups';
import { booleanOf, isAbsent, textOf } from '../../model/values';
import { Rule } from '../rule';

export const internalButPublic: Rule = {
  id: 'internal-but-public',
  group: 'Exposed',
  severity: 'error',
  summary: 'A load balancer says internal in one place and is public in effect.',
  explanation:
    '- It is internet-facing, but its security groups admit only private sources. Its name resolves to public addresses, so those ' +
    'clients arrive through a NAT gateway and are turned away, and one more rule opens it to the internet.\n' +
    `- Its scheme is \`internal\`, but \`${ATTRIBUTE.denyIpv6}\` is false, so the internet can route to its IPv6 addresses.\n` +
    '- Its name says internal or private, but it has no `Scheme`, and the default is `internet-facing`. This one is a warning.',
  remedy: `Set \`Scheme\` to \`internal\`, which replaces the load balancer, and leave \`${ATTRIBUTE.denyIpv6}\` true.`,
  check: ({ aws }) => aws.loadBalancers.flatMap((balancer) => violationsOf(balancer.resource, problems(aws, balancer))),
};

function* problems({ catalog }: AwsModel, balancer: LoadBalancer): Iterable<Problem> {
  const { resource, internetFacing, groups, listeners } = balancer;
  const isDualStack = textOf(balancer.addressType)?.startsWith('dualstack');
  if (internetFacing === false && isDualStack && booleanOf(balancerAttribute(balancer, ATTRIBUTE.denyIpv6)) === false) {
    yield [
      `Its scheme is internal, but ${ATTRIBUTE.denyIpv6} is false, so the internet can route to it over IPv6.`,
      'Set the attribute to true.',
    ];
  }
  if (!internetFacing) return;

  const state = isAbsent(balancer.scheme) ? 'Scheme is not set, so it is internet-facing' : 'It is internet-facing';
  const admitted = unite(
    listeners.flatMap(trafficOf).map((traffic) => groupsAdmit(catalog, groups, 'ingress', traffic)),
  );
  const isAllPrivate =
    !admitted.possible.overlaps(OUTSIDE) && admitted.named.every(({ kind }) => kind === 'security-group');
  const name = textOf(resource.properties.Name ?? resource.properties.LoadBalancerName) ?? resource.logicalId;
  if (!isNobody(admitted) && isAllPrivate && admitted.doubts.length === 0) {
    yield [
      `${state}, but it admits only private sources (${listSome(sourceNames(admitted))}), which reach its public name from other addresses.`,
      'Make it internal, or admit the public addresses that its clients leave through.',
      isReachedPrivately(catalog, balancer) ? 'warning' : 'error',
    ];
  } else if (isAbsent(balancer.scheme) && /internal|private/i.test(name)) {
    yield [`It is named ${quote(name)}, but ${state}.`, 'Write out the Scheme that you mean.', 'warning'];
  }
}
