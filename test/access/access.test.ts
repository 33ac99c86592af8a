import { CfnParameter } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as fc from 'fast-check';
import { Access } from '../../src/access/access';
import { Allowlist } from '../../src/access/allowlist';
import { fitListQuota, fitRuleQuota } from '../../src/access/quota';
import { resolveAccess } from '../../src/access/resolve';
import { ruleDescription } from '../../src/access/rule-description';
import { AddressSet, Cidr } from '../../src/core/addresses';
import { expectRefusal } from '../support/refusal';
import { newStack, stackWithVpc } from '../support/stacks';

const resolve = (access: Access, vpc?: ec2.IVpc, ipv6 = true) =>
  resolveAccess(access, { where: 'Stack/Api', vpc, ipv6 });
const texts = (access: Access, vpc?: ec2.IVpc) => resolve(access, vpc).ranges.map(({ text }) => text);
const internet = (...ranges: string[]) => Access.internetFrom(Allowlist.of(...ranges));
const quota = (limit: number) => ({ where: 'Stack/Api', limit, holder: 'a test', fix: 'Shorten it.' });

test('covered entries are dropped, and neighbours stay apart', () => {
  expect(texts(internet('2600:1f18::1', '44.1.3.0/24', '44.1.2.9', ' 44.1.2.0/24 ', '44.1.2.0/24'))).toEqual([
    '44.1.2.0/24',
    '44.1.3.0/24',
    '2600:1f18::1/128',
  ]);
});

test('the whole internet has the families of its endpoint', () => {
  expect(texts(Access.wholeInternet('web site'))).toEqual(['0.0.0.0/0', '::/0']);
  expect(resolve(Access.wholeInternet('web site'), undefined, false)).toMatchObject({
    ranges: [{ text: '0.0.0.0/0' }],
    reason: 'web site',
  });
});

test('a reason lifts the limit on width for its own list only', () => {
  const wide = Allowlist.of('44.0.0.0/7').allowWide('our carrier');
  expect(resolve(Access.internetFrom(wide, Allowlist.of('46.0.0.0/8'))).reason).toBe('our carrier');
  expectRefusal(() => Access.internetFrom(wide, Allowlist.of('46.0.0.0/7')), 'allowlist-too-wide', '46.0.0.0/7');
});

test('private access takes all private space, and public space that a company uses inside', () => {
  expect(
    texts(
      Access.privateFromRanges(
        Allowlist.of('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '44.0.0.0/16', 'fd00::/8'),
      ),
    ),
  ).toHaveLength(5);
});

test.each<[string, () => unknown, string]>([
  ['empty-allowlist', () => Allowlist.of(), 'never means everyone'],
  ['empty-allowlist', () => Access.internetFrom(), 'internetFrom'],
  ['empty-allowlist', () => Access.privateFrom(), 'privateFrom'],
  ['empty-allowlist', () => Access.privateFromRanges(), 'privateFromRanges'],
  ['empty-allowlist', () => Allowlist.of('2600::1').ipv4Only(), 'IPv6'],
  ['invalid-address', () => Allowlist.of(''), '""'],
  ['invalid-address', () => Allowlist.of(['44.1.2.3'] as never), 'spreading'],
  ['invalid-address', () => Access.privateFrom(ec2.Peer.ipv4('999.1.1.1/99')), '999.1.1.1/99'],
  ['host-bits-set', () => Allowlist.of('44.1.2.3/24'), '44.1.2.0/24'],
  ['host-bits-set', () => Access.privateFrom(ec2.Peer.ipv4('10.1.2.3/16')), '10.1.0.0/16'],
  ['host-bits-set', () => resolve(internet('1.2.3.4/5'), stackWithVpc().vpc), '0.0.0.0/5'],
  ['ambiguous-address', () => Allowlist.of('044.1.2.3'), 'octal'],
  ['not-an-allowlist', () => Access.internetFrom(ec2.Peer.anyIpv4() as never), 'Argument 1'],
  ['unsupported-peer', () => Access.privateFrom(new ec2.Connections()), 'Argument 1'],
  ['unsupported-peer', () => Access.privateFrom(Allowlist.of('10.0.0.0/8') as never), 'privateFromRanges'],
  ['not-a-public-address', () => internet('10.1.0.0/16'), '10.1.0.0/16'],
  ['not-a-public-address', () => internet('127.0.0.1'), '127.0.0.1/32'],
  ['not-a-public-address', () => internet('100.64.0.1'), '100.64.0.1/32'],
  ['not-a-public-address', () => internet('fd00::/64'), 'fd00::/64'],
  ['not-a-public-address', () => internet('172.0.0.0/8'), 'encloses'],
  [
    'not-a-private-source',
    () => Access.privateFromRanges(Allowlist.natGatewaysOf(stackWithVpc().vpc)),
    'natGatewaysOf',
  ],
  ['allowlist-too-wide', () => internet('44.0.0.0/8', '45.0.0.1'), '16777217'],
  ['allowlist-too-wide', () => internet('2600::/23'), '/24'],
  ['allowlist-too-wide', () => Access.privateFrom(ec2.Peer.ipv4('0.0.0.0/1')), '0.0.0.0/1'],
  ['allowlist-is-whole-internet', () => internet('0.0.0.0/0'), 'wholeInternet'],
  [
    'allowlist-is-whole-internet',
    () => Access.internetFrom(Allowlist.of('0.0.0.0/1'), Allowlist.of('128.0.0.0/1')),
    '128.0.0.0/1',
  ],
  ['allowlist-is-whole-internet', () => Access.internetFrom(Allowlist.of('::/0').allowWide('why not')), '::/0'],
  ['allowlist-is-whole-internet', () => internet(`${new CfnParameter(newStack(), 'Ip').valueAsString}/0`), '/0'],
  ['allowlist-is-whole-internet', () => Access.privateFrom(ec2.Peer.anyIpv4()), '0.0.0.0/0'],
  ['allowlist-is-whole-internet', () => Access.privateFrom(ec2.Peer.anyIpv6()), '::/0'],
  ['reason-required', () => Access.wholeInternet(' '), 'wholeInternet'],
  ['reason-required', () => Allowlist.of('44.0.0.0/7').allowWide(''), 'allowWide'],
  ['ipv6-not-enabled', () => resolve(internet('2600::1'), undefined, false), 'Stack/Api'],
  ['invalid-prefix-list', () => Allowlist.prefixList('corp', { maxEntries: 5 }), 'corp'],
  ['out-of-range', () => Allowlist.prefixList('pl-12345678', { maxEntries: 0 }), 'maxEntries'],
  ['out-of-range', () => Allowlist.prefixList('pl-12345678', { maxEntries: 1001 }), '1000'],
  [
    'token-not-allowed',
    () => Allowlist.of(...new CfnParameter(newStack(), 'All', { type: 'CommaDelimitedList' }).valueAsList),
    'Fn.select',
  ],
  ['deployer-not-set', () => Allowlist.deployer(newStack()), '--context cdk-kube-perimeter:deployer='],
  [
    'host-bits-set',
    () => Allowlist.deployer(newStack({ 'cdk-kube-perimeter:deployer': '44.1.2.3/8' })),
    'context cdk-kube-perimeter:deployer',
  ],
  ['vpc-range-unknown', () => resolve(Access.vpcOnly()), 'vpcCidrs'],
  [
    'vpc-range-unknown',
    () =>
      resolve(
        Access.vpcOnly(),
        ec2.Vpc.fromVpcAttributes(newStack(), 'Vpc', { vpcId: 'vpc-1', availabilityZones: ['a'] }),
      ),
    'vpcCidrBlock',
  ],
])('refuses with %s (%#)', (code, action, fragment) => {
  expectRefusal(action, code, fragment);
});

test.each(['44.1.2.3, 2600::1', ['44.1.2.3', '2600::1']].map((value) => [value]))(
  'the deployer comes from context %j',
  (value) => {
    expect(texts(Access.internetFrom(Allowlist.deployer(newStack({ 'cdk-kube-perimeter:deployer': value }))))).toEqual([
      '44.1.2.3/32',
      '2600::1/128',
    ]);
  },
);

describe('NAT gateways', () => {
  test('give their Elastic IPs, with no warning', () => {
    const { stack, vpc } = stackWithVpc();
    const { ranges, warnings } = resolve(Access.internetFrom(Allowlist.natGatewaysOf(vpc)));
    expect(stack.resolve(ranges.map(({ text }) => text))).toEqual(
      [1, 2].map((zone) => ({ 'Fn::Join': ['', [{ Ref: expect.stringContaining(`Subnet${zone}EIP`) }, '/32']] })),
    );
    expect(warnings).toEqual([]);
  });

  test.each<[string, () => ec2.IVpc]>([
    ['a looked-up VPC', () => ec2.Vpc.fromLookup(newStack(), 'Vpc', { vpcName: 'main' })],
    ['no gateway', () => stackWithVpc({ natGateways: 0 }).vpc],
    [
      'NAT instances',
      () =>
        stackWithVpc({
          natGatewayProvider: ec2.NatProvider.instanceV2({ instanceType: new ec2.InstanceType('t4g.nano') }),
        }).vpc,
    ],
    [
      'eipAllocationIds',
      () => stackWithVpc({ natGatewayProvider: ec2.NatProvider.gateway({ eipAllocationIds: ['a', 'b'] }) }).vpc,
    ],
  ])('are refused for %s', (_, vpc) => {
    expectRefusal(() => Allowlist.natGatewaysOf(vpc()), 'nat-addresses-unknown', 'Stack/Vpc');
  });
});

test('the first pass of a lookup is unknown wherever it is used', () => {
  const vpc = ec2.Vpc.fromLookup(newStack(), 'Vpc', { vpcName: 'main' });
  for (const access of [
    Access.vpcOnly(),
    Access.privateFrom(ec2.Peer.ipv4(vpc.vpcCidrBlock)),
    internet('dummy-value-for-/office'),
  ]) {
    expect(resolve(access, vpc).ranges).toEqual([expect.not.objectContaining({ cidr: expect.anything() })]);
  }
});

test('a token takes its family from its prefix length, and is reported', () => {
  const token = new CfnParameter(newStack(), 'Ip').valueAsString;
  expect(resolve(internet(token, `${token}/64`))).toMatchObject({
    ranges: [{ family: 4 }, { family: 6 }],
    warnings: Array(2).fill({ code: 'range-unknown' }),
  });
});

describe('quotas', () => {
  test('a prefix list costs its size, a group one rule in each family', () => {
    const { stack, vpc } = stackWithVpc();
    const list = new ec2.PrefixList(stack, 'List', { maxEntries: 58 });
    const group = new ec2.SecurityGroup(stack, 'Group', { vpc });
    const access = resolve(Access.privateFrom(list, group, ec2.Peer.ipv4('10.9.0.0/16'), ec2.Peer.ipv6('fd00::/64')));
    expect(fitRuleQuota(access, quota(60)).ranges).toHaveLength(2);
    expectRefusal(() => fitRuleQuota(access, quota(59)), 'allowlist-over-quota', 'Stack/Api', '60 IPv4 rules', '59');
  });

  test('the ranges admit exactly the input, merged no more than needed, and are refused only if nothing fits', () => {
    const block = fc
      .tuple(fc.boolean(), fc.bigInt(0n, 63n), fc.integer({ min: 0, max: 2 }))
      .map(([isV4, offset, hostBits]) =>
        isV4
          ? new Cidr(4, (44n << 24n) + offset, 32 - hostBits)
          : new Cidr(6, (0x2600n << 112n) + offset, 128 - hostBits),
      );
    fc.assert(
      fc.property(
        fc.array(block, { minLength: 1, maxLength: 80, size: 'max' }),
        fc.integer({ min: 1, max: 40 }),
        (blocks, limit) => {
          const input = AddressSet.of(blocks);
          const { ranges } = resolve(internet(...blocks.map(String)));
          if (input.toCidrs().length > limit) {
            return expectRefusal(
              () => fitListQuota(ranges, quota(limit)),
              'allowlist-over-quota',
              `${input.toCidrs().length} ranges`,
            );
          }
          const fitted = fitListQuota(ranges, quota(limit));
          expect(AddressSet.parse(...fitted.map(({ text }) => text)).toStrings()).toEqual(input.toStrings());
          expect(fitted).toHaveLength(Math.min(limit, ranges.length));
        },
      ),
      { numRuns: 200 },
    );
  });
});

describe('rule descriptions', () => {
  test.each([
    ['Zürich – R&D\'s "VPN"', 'Zurich - R+Ds VPN'],
    ['{{resolve:secretsmanager:key}} ${Token[TOKEN.1]}', '((resolve:secretsmanager:key)) $(Token[TOKEN.1])'],
    ['東京', undefined],
  ])('%s becomes %s', (label, description) => {
    expect(ruleDescription(label)).toBe(description);
  });

  test('are always what EC2 takes', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary', maxLength: 600, size: 'max' }), (label) => {
        expect(ruleDescription(`a${label}`)).toMatch(/^[a-zA-Z0-9 ._\-:/()#,@[\]+=;!$*]{1,255}$/);
      }),
    );
  });
});
