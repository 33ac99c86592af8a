import { Duration, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as fc from 'fast-check';
import { autoScalingGroup, OFFICE, scattered, testStack, synthesized } from './fixture';
import { Access } from '../../src/access/access';
import { Allowlist } from '../../src/access/allowlist';
import { resolveAccess } from '../../src/access/resolve';
import { AddressSet } from '../../src/core/addresses';
import { distributeRules } from '../../src/load-balancer/distribute-rules';
import { TlsPolicy } from '../../src/load-balancer/tls-policy';
import { Perimeter } from '../../src/validation/perimeter';
import { expectRefusal } from '../support/refusal';
import { ENV } from '../support/stacks';

const from = (ranges: string[], ...more: Allowlist[]) => Access.internetFrom(Allowlist.of(...ranges), ...more);
const sizes = (api) => Object.values(synthesized(api).groups).map((rules) => rules.length);
const prefixList = (digit, maxEntries) => Allowlist.prefixList(`pl-0000000${digit}`, { maxEntries });

describe('a long allowlist', () => {
  test.each([
    [60, [60]],
    [61, [60, 1]],
    [300, [60, 60, 60, 60, 60]],
  ])('of %i fills groups with %j', (count, expected) => {
    expect(sizes(testStack().nlb({ access: from(scattered(count)) }))).toEqual(expected);
  });

  test.each([
    ['nlb', 301, () => ({}), 'needs 301 IPv4 rules even when merged exactly, and the limit is 300'],
    ['nlb', 151, (given) => ({ listeners: given.bothListeners() }), 'needs 302 IPv4 rules for 2 listeners'],
    ['nlb', 241, (given) => ({ additionalSecurityGroups: [given.group('Marker')] }), 'the limit is 240'],
    ['nlb', 1001, () => ({ rulesPerSecurityGroup: 500 }), '500 in each of 2 security groups'],
    ['classic', 61, () => ({}), 'needs 61 IPv4 rules even when merged exactly, and the limit is 60'],
  ])('is refused on the %s at %i', (kind, count, props, fragment) => {
    const given = testStack();
    expectRefusal(
      () => given[kind]({ access: from(scattered(count)), ...props(given) }),
      'allowlist-over-quota',
      fragment,
    );
  });

  test.each(['nlb', 'classic'])('uses a raised quota on the %s, and is merged before it is spread', (kind) => {
    expect(sizes(testStack()[kind]({ access: from(scattered(100)), rulesPerSecurityGroup: 100 }))).toEqual([100]);
    expect(
      sizes(testStack()[kind]({ access: from(Array.from({ length: 100 }, (_, index) => `44.0.0.${index}`)) })),
    ).toEqual([60]);
  });

  test('counts each family apart, and a prefix list by its size', () => {
    const ipv6 = Array.from({ length: 60 }, (_, index) => `2600:1f18:${index * 2}::/48`);
    expect(sizes(testStack().nlb({ access: from([...scattered(60), ...ipv6]), dualStack: true }))).toEqual([120]);
    expect(
      sizes(testStack().nlb({ access: from(scattered(20), prefixList(1, 10), prefixList(2, 45), prefixList(3, 50)) })),
    ).toEqual([2, 16, 5]);
    expectRefusal(
      () => testStack().nlb({ access: Access.internetFrom(prefixList(1, 61)) }),
      'allowlist-over-quota',
      'A prefix list takes 61 rules',
    );
  });

  test('keeps its logical IDs as it grows, and `connections` adds one rule at either end', () => {
    const build = (count) => {
      const { stack, vpc, nlb, group } = testStack();
      const api = nlb({ access: from(scattered(count)), targets: [autoScalingGroup(stack, vpc)] });
      api.connections.allowDefaultPortFrom(new ec2.SecurityGroup(stack, 'Runner', { vpc, allowAllOutbound: false }));
      api.loadBalancer.connections.allowFrom(ec2.Peer.ipv4('45.0.0.1/32'), ec2.Port.tcp(6443));
      group('Tool').connections.allowToDefaultPort(api);
      return { api, ...synthesized(api) };
    };
    const [short, long] = [build(60), build(121)];
    expect(Object.keys(long.resources)).toEqual(expect.arrayContaining(Object.keys(short.resources)));
    expect(
      Object.entries(long.groups).map(([id, rules]) => [
        id,
        long.resources[id].Properties.GroupDescription,
        rules.length,
      ]),
    ).toEqual([
      ['ApiSecurityGroup2D7B9747', 'API load balancer', 60],
      ['ApiSecurityGroup262BFB55E', 'API load balancer, more of its allowlist', 60],
      ['ApiSecurityGroup3682EE9DE', 'API load balancer, more of its allowlist', 1],
      ['ApiConnections683A2EC0', 'API load balancer, sources beside its allowlist', 3],
    ]);
    expect(long.api.securityGroups).toHaveLength(4);
    expect([
      long.all('AWS::EC2::SecurityGroupIngress').length,
      long.all('AWS::EC2::SecurityGroupEgress').length,
    ]).toEqual([3, 2]);
  });

  test('leaves `connections` no room when it takes every group', () => {
    const { nlb, group } = testStack();
    const api = nlb({ access: from(scattered(241)) });
    expectRefusal(
      () => api.connections.allowDefaultPortFrom(group('Runner')),
      'too-many-security-groups',
      'all 5 are taken',
    );
  });

  test.each([
    ['nlb', 61, 61],
    ['classic', 11, 61],
  ])('on the %s, %i rules through `connections` pass the quota', (kind, added, count) => {
    const api = testStack()[kind]({ access: Access.internetFrom(prefixList(1, 50)) });
    for (const range of scattered(added)) api.connections.allowDefaultPortFrom(ec2.Peer.ipv4(range));
    expectRefusal(() => synthesized(api), 'allowlist-over-quota', `has ${count} inbound rules`);
  });

  const PORTS = fc.constantFrom([6443], [6443, 443], [443, 8443, 6443]);
  const spread = (ranges, ports) => {
    const access = resolveAccess(from(ranges), { where: 'here', vpc: undefined, ipv6: true });
    return distributeRules(access, ports, { where: 'here', rulesPerGroup: 20, groups: 20 }).map((rules) =>
      rules.map(({ port, source }) => ({ port, ...source.ranges[0] })),
    );
  };

  test('admits exactly its addresses on each port, within the quota', () => {
    const range = fc.oneof(
      fc.nat(127).map((host) => `44.0.0.${host}`),
      fc.nat(63).map((block) => `44.0.0.${block * 4}/30`),
      fc.nat(99).map((block) => `2600:1f18:${block}::/48`),
    );
    fc.assert(
      fc.property(fc.array(range, { minLength: 1, maxLength: 120, size: 'max' }), PORTS, (ranges, ports) => {
        const groups = spread(ranges, ports);
        const counts = groups.flatMap((rules) =>
          [4, 6].map((each) => rules.filter(({ family }) => family === each).length),
        );
        expect(Math.max(...counts)).toBeLessThanOrEqual(20);
        for (const each of ports) {
          expect(
            AddressSet.parse(
              ...groups
                .flat()
                .filter(({ port }) => port === each)
                .map(({ text }) => text),
            ),
          ).toEqual(AddressSet.parse(...ranges));
        }
      }),
      { numRuns: 50 },
    );
  });

  test('moves at most one source out of each group when an address is added', () => {
    fc.assert(
      fc.property(fc.shuffledSubarray(scattered(120), { minLength: 2 }), PORTS, ([added, ...ranges], ports) => {
        const [before, after] = [ranges, [...ranges, added]].map((list) =>
          spread(list, ports).map((rules) => rules.map(({ text, port }) => `${text} ${port}`)),
        );
        before.forEach((rules, index) =>
          expect(rules.filter((rule) => !after[index].includes(rule)).length).toBeLessThanOrEqual(ports.length),
        );
      }),
      { numRuns: 50 },
    );
  });
});

describe.each(['nlb', 'classic'])('%s', (kind) => {
  test('no prop but access changes who can connect', () => {
    const ACCESSES = [
      { access: () => Access.vpcOnly(), source: '10.0.0.0/16', scheme: 'internal' },
      {
        access: () => Access.privateFromRanges(Allowlist.of('172.20.0.0/16')),
        source: '172.20.0.0/16',
        scheme: 'internal',
      },
      {
        access: () => Access.privateFrom(ec2.Peer.securityGroupId('sg-12345678')),
        source: 'sg-12345678',
        scheme: 'internal',
      },
      { access: () => OFFICE, source: '44.10.20.0/24', scheme: 'internet-facing' },
    ];
    const OPTIONS: ((given) => object)[] = [
      ({ stack, vpc }) => ({ targets: [autoScalingGroup(stack, vpc)] }),
      ({ bothListeners }) => ({ listeners: bothListeners() }),
      ({ group }) => ({ additionalSecurityGroups: [group('Marker')] }),
      () => ({ vpcSubnets: { subnetType: ec2.SubnetType.PUBLIC } }),
      () => ({ targetPort: 443 }),
      () => ({ healthCheck: { port: 3990 } }),
      () => ({ crossZoneEnabled: false, deregistrationDelay: Duration.seconds(1), loadBalancerName: 'api' }),
      () => ({ rulesPerSecurityGroup: 200 }),
      ({ group }) =>
        kind === 'nlb'
          ? { dualStack: true, deletionProtection: true, targetSecurityGroups: [group('More')] }
          : { idleTimeout: Duration.hours(1) },
    ];
    fc.assert(
      fc.property(fc.constantFrom(...ACCESSES), fc.subarray(OPTIONS), ({ access, source, scheme }, options) => {
        const given = testStack();
        const props = Object.assign({}, ...options.map((option) => option(given)));
        const { balancer, admitted } = synthesized(given[kind]({ ...props, access: access() }));
        expect([balancer.Scheme, admitted]).toEqual([
          scheme,
          (props.listeners ? [443, 6443] : [6443]).map((port) => `${source} ${port}`),
        ]);
      }),
      { numRuns: 20 },
    );
  });

  const corporate = Access.privateFromRanges(Allowlist.of('172.20.0.0/16'));
  test.each([
    ['the VPC', {}, () => Access.vpcOnly(), false],
    ['a part of the VPC', {}, () => Access.privateFromRanges(Allowlist.of('10.0.128.0/17')), false],
    ['the targets', undefined, ({ target }) => Access.privateFrom(target), false],
    ['another group', undefined, ({ group }) => Access.privateFrom(group('Bastion')), true],
    ['another network', {}, () => corporate, true],
    ['an office', {}, () => OFFICE, true],
    ['an office, in a VPC whose gateways are unknown', undefined, () => OFFICE, true],
    ['an office and the NAT gateways', {}, ({ vpc }) => from(['44.10.20.0/24'], Allowlist.natGatewaysOf(vpc)), false],
    ['everyone', undefined, () => Access.wholeInternet('a public demonstration'), false],
  ] as [string, any, any, boolean][])(
    'says whether an access for %s shuts the control plane out',
    (_, vpcProps, access, warned) => {
      const given = testStack(vpcProps && { maxAzs: 1 });
      const target = autoScalingGroup(given.stack, given.vpc);
      const { warnings } = synthesized(given[kind]({ targets: [target], access: access({ ...given, target }) }));
      expect(warnings).toEqual(warned ? ['targets-not-admitted'] : []);
    },
  );

  test('a listener that ends TLS gives a warning if it is the only one', () => {
    const given = testStack();
    const target = autoScalingGroup(given.stack, given.vpc);
    const listeners = given.bothListeners().filter(({ _spec }) => _spec.kind !== 'passthrough');
    expect(synthesized(given[kind]({ targets: [target], listeners })).warnings).toContain('tls-listeners-only');
  });

  test('the fix that the warning names ends it, from another stack too', () => {
    const given = testStack();
    const target = autoScalingGroup(new Stack(given.stack.node.root as any, 'Back', { env: ENV }), given.vpc);
    const api = given[kind]({ targets: [target], access: corporate });
    target.connections.allowToDefaultPort(api);
    expect(synthesized(api).warnings).toEqual([]);
  });

  test.each([
    ['an inline rule', (group) => group.addIngressRule(ec2.Peer.ipv4('10.9.0.0/16'), ec2.Port.tcpRange(6000, 7000))],
    ['a rule for itself', (group) => group.connections.allowInternally(ec2.Port.allTraffic())],
  ])('refuses an additional group that gets %s, even later', (_, open) => {
    const given = testStack();
    const group = given.group('Shared');
    const api = given[kind]({ additionalSecurityGroups: [group] });
    open(group);
    expectRefusal(() => synthesized(api), 'additional-group-widens-access', 'Stack/Shared opens port 6443');
  });

  test('attaches a group that is added later, whose rules for other ports do no harm', () => {
    const given = testStack();
    const group = given.group('Shared');
    group.addIngressRule(ec2.Peer.ipv4('10.9.0.0/16'), ec2.Port.tcp(22));
    group.addIngressRule(ec2.Peer.ipv4('10.9.0.0/16'), ec2.Port.udp(6443));
    const api = given[kind]();
    api.connections.addSecurityGroup(group);
    expect(synthesized(api).balancer.SecurityGroups).toHaveLength(2);
  });

  test.each([
    ['open-to-internet', OFFICE, (api) => api.connections.allowDefaultPortFromAnyIpv4()],
    [
      'more-open-than-declared',
      Access.vpcOnly(),
      (api) => api.loadBalancer.node.defaultChild.addPropertyOverride('Scheme', 'internet-facing'),
    ],
  ])('stops the synthesis with %s when it is opened later', (rule, access, open) => {
    const api = testStack()[kind]({ access });
    open(api);
    expect(() => synthesized(api)).toThrow(rule);
  });

  test('stops the synthesis for a weak policy until it is acknowledged', () => {
    const build = () => {
      const given = testStack();
      return given[kind]({ listeners: given.bothListeners({ policy: TlsPolicy.named('ELBSecurityPolicy-2016-08') }) });
    };
    expect(() => synthesized(build())).toThrow('weak-tls');
    const api = build();
    Perimeter.acknowledge(api, { rule: 'weak-tls', reason: 'an old scanner' });
    expect(JSON.stringify(synthesized(api).resources)).toContain('"ELBSecurityPolicy-2016-08"');
  });

  test('writes the reasons for everyone and for an unlisted policy into the template', () => {
    const given = testStack();
    const { resources, admitted } = synthesized(
      given[kind]({
        access: Access.wholeInternet('a public demonstration'),
        listeners: given.bothListeners({
          policy: TlsPolicy.unlisted('ELBSecurityPolicy-2030-01', 'newer than the table'),
        }),
      }),
    );
    expect(admitted).toEqual(['0.0.0.0/0 443', '0.0.0.0/0 6443']);
    expect(resources.ApiLoadBalancer9F78B8A1.Metadata['cdk-kube-perimeter:acknowledged']).toEqual({
      'open-to-internet': 'a public demonstration',
      'unknown-tls-policy': 'newer than the table',
    });
  });
});
