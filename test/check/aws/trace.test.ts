import {
  ALB,
  changed,
  EKS,
  from,
  fromGroup,
  group,
  INTERNAL,
  listener,
  maybe,
  NAT_ADDRESS,
  NLB,
  OFFICE,
  PRIVATE_EKS,
  ref,
  resource,
  VPC_CONFIG,
} from './templates';
import { tracePath } from '../../../src/check/reach/trace';
import { cloudFormation } from '../../../src/check/sources/cloudformation';
import { describeSteps } from '../../../src/check/wording/paths';
import { DECLARED_METADATA_KEY } from '../../../src/core/acknowledgement';
import { AddressSet } from '../../../src/core/addresses';
import { checked, contentsIn } from '../../support/check';

/** `source` is an address, a range, or the logical ID of a security group. */
function trace(template: object, source: string) {
  const { reading, endpoints } = checked(template);
  const named = contentsIn(reading).resources.find(({ logicalId }) => logicalId === source);
  const { verdict, steps } = tracePath(
    endpoints[0],
    named
      ? { group: reading.readerOf(cloudFormation).securityGroup(named.reference(), named) }
      : { addresses: AddressSet.parse(source) },
  );
  return `${verdict}: ${describeSteps(steps).join('; ')}`;
}

const PRIVATE_NLB = changed(NLB, INTERNAL, { Clients: group() });
const BY_GROUP = changed(PRIVATE_NLB, { LbGroup: group(fromGroup('Clients', 6443)) });
const IMPORTED = { 'Lb.Subnets': ['subnet-1', 'subnet-2'] };

test('a reachable source gets the steps of its path, in order', () => {
  expect(trace(NLB, '44.10.20.7')).toBe(
    'reachable: the load balancer is internet-facing; ' +
      'subnet PublicA has a route to 44.10.20.7/32 through an internet gateway; ' +
      'an inbound rule of security group LbGroup admits 44.10.20.7/32 on TCP port 6443; the listener forwards to Node',
  );
});

test.each<[string, object, string, RegExp]>([
  [
    'a stranger',
    NLB,
    '8.8.8.8',
    /^blocked: no inbound rule of security group LbGroup admits 8.8.8.8\/32 on TCP port 6443 \(only 44.10.20.0\/24\)$/,
  ],
  ['a range that is partly admitted', NLB, '44.10.0.0/16', /^partial: /],
  [
    'IPv6 to an IPv4 load balancer',
    changed(NLB, { LbGroup: group(from('::/0', 6443)) }),
    '2600::1',
    /^blocked: .*no IPv6 address/,
  ],
  [
    'the internet to an internal one that admits all',
    changed(PRIVATE_NLB, IMPORTED, { LbGroup: group(from('0.0.0.0/0', 6443)) }),
    '8.8.8.8',
    /^blocked: .*is internal/,
  ],
  [
    'a public range that an internal one names',
    changed(PRIVATE_NLB, { LbGroup: group(from(OFFICE, 6443)) }),
    OFFICE,
    /^blocked: .*is internal/,
  ],
  [
    'the same where networks may be joined',
    changed(PRIVATE_NLB, IMPORTED, { LbGroup: group(from(OFFICE, 6443)) }),
    OFFICE,
    /^unknown: .*joined/,
  ],
  [
    'an admitted source in imported subnets',
    changed(NLB, IMPORTED),
    OFFICE,
    /^unknown: .*subnet-1 are not in the input/,
  ],
  ['a stranger in imported subnets', changed(NLB, IMPORTED), '8.8.8.8', /^blocked: /],
  [
    'a stranger with an imported group',
    changed(NLB, { 'Lb.SecurityGroups.1': 'sg-1' }),
    '8.8.8.8',
    /^unknown: .*sg-1 are not in the input/,
  ],
  [
    'a listener with no way to its target',
    changed(ALB, { NodeGroup: group() }),
    OFFICE,
    /^partial: .*reaches no target/,
  ],
  ['a group that a rule names', BY_GROUP, 'Clients', /^reachable: /],
  ['a group inside an admitted range', PRIVATE_NLB, 'Clients', /^reachable: /],
  ['another group', BY_GROUP, 'NodeGroup', /^blocked: .*only Clients/],
  [
    'a group that cannot get out',
    changed(BY_GROUP, { 'Clients.SecurityGroupEgress': [from('0.0.0.0/0', 53)] }),
    'Clients',
    /^blocked: no outbound rule/,
  ],
  [
    'a group that may come through NAT',
    changed(NLB, { LbGroup: group(from({ CidrIp: NAT_ADDRESS }, 6443)) }),
    'NodeGroup',
    /^unknown: .*NAT gateway/,
  ],
  ["a cluster's allowlist", EKS, OFFICE, /^reachable: the public endpoint is on; PublicAccessCidrs admits/],
  ["a cluster's private endpoint", PRIVATE_EKS, '10.0.2.9', /^reachable: the private endpoint is on/],
  ['the internet to a private cluster', PRIVATE_EKS, '8.8.8.8', /^blocked: the public endpoint is off/],
  ['the VPC to a cluster that admits only its nodes', EKS, '10.0.2.9', /^blocked: /],
  [
    'an allowlist that may be left out',
    changed(EKS, { [`${VPC_CONFIG}.PublicAccessCidrs`]: maybe([OFFICE]) }),
    '8.8.8.8',
    /^unknown: .*"Open"/,
  ],
])('%s', (_, template, source, expected) => {
  expect(trace(template, source)).toMatch(expected);
});

test('a listener of a load balancer that is not in the input is an unknown endpoint with known TLS', () => {
  const template = changed(NLB, { Lb: undefined, Listener: listener('HTTPS', 443, { LoadBalancerArn: ref('Open') }) });
  expect(checked(template).endpoints).toMatchObject([
    { kind: 'alb', port: 443, exposure: 'unknown', tls: { isStated: false, policy: 'ELBSecurityPolicy-2016-08' } },
  ]);
});

test('a TCP_UDP listener is as open as the more open of its protocols', () => {
  const template = changed(NLB, {
    'Listener.Protocol': 'TCP_UDP',
    Tg: resource('ElasticLoadBalancingV2::TargetGroup'),
    LbGroup: group(from('0.0.0.0/0', 6443, { IpProtocol: 17 })),
  });
  expect(checked(template).endpoints).toMatchObject([{ exposure: 'internet' }]);
});

test('a public range is a source of an internal load balancer whose access names it as private', () => {
  const template = changed(PRIVATE_NLB, { LbGroup: group(from(OFFICE, 6443)) });
  template.Resources.Lb.Metadata = { [DECLARED_METADATA_KEY]: 'private' };
  const [{ exposure, sources }] = checked(template).endpoints;
  expect([exposure, ...sources.sure.toStrings()]).toEqual(['private', OFFICE]);
});
