import { found } from './findings';
import { ALB, att, changed, EKS, from, group, NLB, OFFICE, ref, resource, targetGroup } from './templates';
import { check } from '../../../src/check';
import { readTexts } from '../../../src/check/sources';
import { checked } from '../../support/check';

const ANY = '0.0.0.0/0';
const rule = (GroupId: unknown, port = 6443) => resource('EC2::SecurityGroupIngress', { GroupId, ...from(ANY, port) });
const nested = (Parameters: object) =>
  resource('CloudFormation::Stack', { TemplateURL: 'https://bucket.example.com/more.yaml', Parameters });
const errors = (template: object) =>
  found(template)
    .filter(({ severity }) => severity === 'error')
    .map((finding) => finding.rule);
const exposureOf = (template: object) => checked(template).endpoints[0].exposure;

describe('a rule whose group is named in a roundabout way', () => {
  test.each([
    ["the load balancer's attribute", { Rule: rule({ 'Fn::Select': [0, att('Lb', 'SecurityGroups')] }) }, 'internet'],
    [
      'a stored parameter',
      { Stored: resource('SSM::Parameter', { Value: ref('LbGroup') }), Rule: rule(att('Stored', 'Value')) },
      'internet',
    ],
    ['a custom resource', { Lookup: { Type: 'Custom::Lookup' }, Rule: rule(att('Lookup', 'Id')) }, 'unknown'],
    [
      'a custom resource, for another port',
      { Lookup: { Type: 'Custom::Lookup' }, Rule: rule(att('Lookup', 'Id'), 22) },
      'allowlist',
    ],
    ['a parameter, which cannot name a group of its own stack', { Rule: rule(ref('Open')) }, 'allowlist'],
  ])('by %s', (_, changes, exposure) => {
    expect(exposureOf(changed(NLB, changes))).toBe(exposure);
  });

  test("leaves a private cluster's sources in doubt", () => {
    const template = changed(EKS, { Lookup: { Type: 'Custom::Lookup' }, Rule: rule(att('Lookup', 'Id'), 443) });
    expect(checked(template).endpoints[0].unknowns).toEqual([expect.objectContaining({ kind: 'group-of-rule' })]);
  });
});

describe('a part that cannot be read', () => {
  const loop = {
    'Fn::ForEach::Rules': [
      'Cidr',
      ref('Open'),
      { 'Rule&{Cidr}': resource('EC2::SecurityGroupIngress', { GroupId: ref('LbGroup') }) },
    ],
  };

  test.each([
    ['a nested stack', { More: nested({ Group: ref('LbGroup') }) }],
    ['a loop', loop],
  ])('may give rules to a group that %s names, which is neither safe nor an error', (_, changes) => {
    expect(exposureOf(changed(NLB, changes))).toBe('unknown');
    expect(errors(changed(NLB, changes, { LbGroup: group() }))).toEqual([]);
  });

  test('leaves other groups as they are', () => {
    expect(exposureOf(changed(NLB, { More: nested({ Vpc: ref('Vpc') }) }))).toBe('allowlist');
  });

  test('may give a route table its way to the internet', () => {
    const unrouted = changed(NLB, { PublicRoute: undefined, PublicRoute6: undefined, LbGroup: group(from(ANY, 6443)) });
    expect([unrouted, changed(unrouted, { More: nested({ Table: ref('Public') }) })].map(exposureOf)).toEqual([
      'private',
      'internet',
    ]);
  });
});

test("another stack's entry may belong to a network ACL", () => {
  const entry = (NetworkAclId: unknown, CidrBlock: string, Egress: boolean) =>
    resource('EC2::NetworkAclEntry', {
      NetworkAclId,
      RuleNumber: 100,
      Protocol: -1,
      RuleAction: 'allow',
      CidrBlock,
      Egress,
    });
  const associated = (subnet: string) =>
    resource('EC2::SubnetNetworkAclAssociation', { SubnetId: ref(subnet), NetworkAclId: ref('Acl') });
  const main = JSON.stringify(
    changed(NLB, {
      LbGroup: group(from(ANY, 6443)),
      Acl: resource('EC2::NetworkAcl', { VpcId: ref('Vpc') }),
      In: entry(ref('Acl'), OFFICE, false),
      Out: entry(ref('Acl'), ANY, true),
      A: associated('PublicA'),
      B: associated('PublicB'),
    }),
  );
  const other = JSON.stringify({
    Parameters: { Acl: { Type: 'String' } },
    Resources: { Entry: entry(ref('Acl'), ANY, false) },
  });
  const exposure = (files: Record<string, string>) => check(readTexts(files)).endpoints[0].exposure;
  expect([exposure({ 'main.json': main }), exposure({ 'main.json': main, 'other.json': other })]).toEqual([
    'allowlist',
    'unknown',
  ]);
});

test.each([
  [
    'half of the internet',
    { 'Node.SubnetId': ref('PublicA'), 'NodeGroup.SecurityGroupIngress.1': from('0.0.0.0/1', 8080) },
    true,
  ],
  [
    'everyone over IPv6',
    {
      'Node.SubnetId': ref('PublicA'),
      'Node.Ipv6AddressCount': 1,
      'NodeGroup.SecurityGroupIngress.1': from('::/0', 8080),
    },
    true,
  ],
  [
    'everyone over IPv6, in a subnet that gives such addresses',
    {
      'Node.SubnetId': ref('PublicA'),
      'PublicA.AssignIpv6AddressOnCreation': true,
      'NodeGroup.SecurityGroupIngress.1': from('::/0', 8080),
    },
    true,
  ],
  [
    'everyone over IPv6, with no such address',
    { 'Node.SubnetId': ref('PublicA'), 'NodeGroup.SecurityGroupIngress.1': from('::/0', 8080) },
    false,
  ],
  ['an office', { 'Node.SubnetId': ref('PublicA'), 'NodeGroup.SecurityGroupIngress.1': from(OFFICE, 8080) }, false],
])('a public target that admits %s', (_, changes, isReported) => {
  expect(errors(changed(ALB, changes))).toEqual(isReported ? ['host-open-to-internet'] : []);
});

test.each([
  [0, 'warning'],
  [1, 'error'],
])('an unreachable target group with a weight of %i is a(n) %s', (Weight, severity) => {
  const template = changed(ALB, {
    Standby: targetGroup('HTTP', 8081),
    'Listener.DefaultActions': [
      {
        Type: 'forward',
        ForwardConfig: { TargetGroups: [{ TargetGroupArn: ref('Tg') }, { TargetGroupArn: ref('Standby'), Weight }] },
      },
    ],
  });
  expect(found(template, 'target-unreachable')).toMatchObject([{ severity }]);
});

test('a Network Load Balancer in a Local Zone is a warning', () => {
  expect(found(changed(NLB, { 'PublicB.AvailabilityZone': 'us-west-2-lax-1a' }), 'invalid-subnets')).toMatchObject([
    { severity: 'warning' },
  ]);
});
