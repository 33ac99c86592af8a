import * as fc from 'fast-check';
import { acl, attributes, changed, Changes, NLB, PRIVATE, PUBLIC, ref, resource } from './templates';
import { tracePath } from '../../../src/check/reach/trace';
import { AddressSet } from '../../../src/core/addresses';
import { checked } from '../../support/check';

// Ranges nest and overlap, and every piece that they cut the address space into holds a client.
const RANGES = [
  '0.0.0.0/0',
  '0.0.0.0/1',
  '128.0.0.0/1',
  '44.0.0.0/8',
  '44.10.20.0/24',
  '10.0.0.0/8',
  '10.9.0.0/16',
  '::/0',
  '2600::/16',
];
const PUBLIC_V4 = ['8.8.8.8', '200.1.1.1', '44.1.1.1', '44.10.20.5'];
const PUBLIC_V6 = ['2600::1', '2a00::1'];
const CLIENTS = [...PUBLIC_V4, ...PUBLIC_V6, '10.8.0.1', '10.9.0.1', '192.168.0.1'];
const [PORT, TARGET_PORT] = [443, 8000];
const REPLY_PORTS = [1024, 8000, 8001, 40000];

function bits(address: string) {
  return address.includes(':')
    ? `6${parseInt(address.split(':')[0] || '0', 16)
        .toString(2)
        .padStart(16, '0')}`
    : `4${address
        .split('.')
        .map((part) => Number(part).toString(2).padStart(8, '0'))
        .join('')}`;
}
const prefixOf = (range: string) => Number(range.split('/')[1]);
const holds = (range: string, address: string) =>
  bits(address).startsWith(bits(range.split('/')[0]).slice(0, 1 + prefixOf(range)));

const range = fc.constantFrom(...RANGES);
const ports = fc.constantFrom<[number, number]>(
  [443, 443],
  [443, 443],
  [80, 442],
  [443, 8000],
  [8000, 8000],
  [32768, 65535],
  [0, 65535],
);
const rule = fc.record({
  range,
  ports,
  protocol: fc.constantFrom('tcp', 'tcp', '6', 'udp', '-1'),
  separate: fc.boolean(),
  conditional: fc.constantFrom(false, false, false, true),
});
const entry = fc.record({
  range,
  outbound: fc.boolean(),
  allows: fc.constantFrom(true, true, false),
  ports: fc.option(ports, { freq: 2, nil: undefined }),
});
const networks = fc.record({
  internal: fc.constantFrom(false, false, true),
  inPublicSubnets: fc.constantFrom(true, true, true, false),
  dualStack: fc.boolean(),
  denyIpv6: fc.constantFrom(undefined, true, false),
  rules: fc.option(fc.array(rule, { minLength: 1, maxLength: 5 }), { nil: undefined }),
  preserves: fc.boolean(),
  targetRules: fc.array(rule, { maxLength: 4 }),
  targetNamesBalancer: fc.boolean(),
  entries: fc.option(fc.array(entry, { minLength: 3, maxLength: 8 }), { freq: 2, nil: undefined }),
  toNat: fc.option(fc.constantFrom('44.0.0.0/8', '128.0.0.0/1'), { freq: 2, nil: undefined }),
});
type Network = typeof networks extends fc.Arbitrary<infer T> ? T : never;

function templateOf(network: Network) {
  const rulesOf = (name: string, rules: Network['targetRules']): Changes => {
    const fields = rules.map((each) => ({
      IpProtocol: each.protocol,
      FromPort: each.ports[0],
      ToPort: each.ports[1],
      [each.range.includes(':') ? 'CidrIpv6' : 'CidrIp']: each.range,
    }));
    return {
      [`${name}.SecurityGroupIngress`]: rules.flatMap(({ separate, conditional }, index) =>
        separate ? [] : [conditional ? { 'Fn::If': ['Maybe', fields[index], ref('AWS::NoValue')] } : fields[index]],
      ),
      ...Object.fromEntries(
        rules.flatMap(({ separate, conditional }, index) =>
          !separate
            ? []
            : [
                [
                  `${name}Rule${index}`,
                  {
                    ...resource('EC2::SecurityGroupIngress', { GroupId: ref(name), ...fields[index] }),
                    ...(conditional && { Condition: 'Maybe' }),
                  },
                ],
              ],
        ),
      ),
    };
  };
  const entries = network.entries?.map((each) => [
    each.outbound ? 'out' : 'in',
    each.allows ? 'allow' : 'deny',
    each.range,
    ...(each.ports ?? []),
  ]);
  return changed(
    NLB,
    rulesOf('LbGroup', network.rules ?? []),
    rulesOf('NodeGroup', network.targetRules),
    {
      'Lb.Scheme': network.internal ? 'internal' : 'internet-facing',
      'Lb.Subnets': network.inPublicSubnets ? PUBLIC : PRIVATE,
      'Lb.IpAddressType': network.dualStack ? 'dualstack' : 'ipv4',
      'Lb.LoadBalancerAttributes':
        network.denyIpv6 === undefined ? [] : attributes({ 'ipv6.deny_all_igw_traffic': String(network.denyIpv6) }),
      'Lb.SecurityGroups': network.rules && [ref('LbGroup')],
      'Listener.Port': PORT,
      'Tg.Port': TARGET_PORT,
      'Tg.TargetGroupAttributes': attributes({ 'preserve_client_ip.enabled': String(network.preserves) }),
      Named: network.targetNamesBalancer
        ? resource('EC2::SecurityGroupIngress', {
            GroupId: ref('NodeGroup'),
            IpProtocol: '-1',
            SourceSecurityGroupId: ref('LbGroup'),
          })
        : undefined,
      Detour:
        network.toNat &&
        resource('EC2::Route', {
          RouteTableId: ref('Public'),
          DestinationCidrBlock: network.toNat,
          NatGatewayId: ref('Nat'),
        }),
    },
    entries ? acl(['PublicA', 'PublicB', 'PrivateA', 'PrivateB'], ...(entries as any)) : {},
  );
}

/** Follows one packet, given how the condition turns out. */
function getsThrough(network: Network, client: string, condition: boolean, replyPorts = REPLY_PORTS) {
  const isIpv6 = client.includes(':');
  const within = (port: number, [low, high] = [0, 65535]) => low <= port && port <= high;
  const groupAdmits = (rules: Network['targetRules'], port: number) =>
    rules.some(
      (each) =>
        (condition || !each.conditional) &&
        holds(each.range, client) &&
        (each.protocol === '-1' || (each.protocol !== 'udp' && within(port, each.ports))),
    );
  const aclAllows = (outbound: boolean, port: number) =>
    !network.entries ||
    network.entries.find((each) => each.outbound === outbound && holds(each.range, client) && within(port, each.ports))
      ?.allows;

  if (isIpv6 && !network.dualStack) return false;
  if (isIpv6 || PUBLIC_V4.includes(client)) {
    if (isIpv6 ? (network.denyIpv6 ?? network.internal) : network.internal) return false;
    if (!network.inPublicSubnets || (network.toNat && holds(network.toNat, client))) return false;
  }
  if (!aclAllows(false, PORT) || !replyPorts.some((port) => aclAllows(true, port))) return false;
  if (network.rules && !groupAdmits(network.rules, PORT)) return false;
  return (
    !network.preserves ||
    isIpv6 ||
    Boolean(network.rules && network.targetNamesBalancer) ||
    groupAdmits(network.targetRules, TARGET_PORT)
  );
}

test('sources, exposure and path verdicts agree with following each packet through a random network', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(networks, (network) => {
      const {
        endpoints: [endpoint],
        findings,
      } = checked(templateOf(network));
      const always = (client: string) => getsThrough(network, client, false);
      const ever = (client: string) => getsThrough(network, client, true);

      for (const client of CLIENTS) {
        const addresses = AddressSet.parse(client);
        const { verdict } = tracePath(endpoint, { addresses });
        seen.add(verdict);
        expect([client, endpoint.sources.sure.contains(addresses)]).toEqual([client, always(client)]);
        // A listener that takes the connection and has no way to its target is "partial"; a private client may come round through a NAT gateway.
        const allowed = getsThrough(network, client, false, [40000])
          ? ['reachable', 'partial']
          : ever(client)
            ? ['unknown']
            : [...PUBLIC_V4, ...PUBLIC_V6].includes(client)
              ? ['blocked']
              : ['blocked', 'unknown'];
        expect(allowed.map((each) => [client, each])).toContainEqual([client, verdict]);
        if (verdict === 'partial') expect(findings.map((finding) => finding.rule)).toContain('target-unreachable');
        if (ever(client) && !always(client)) expect(endpoint.unknowns).not.toEqual([]);
      }

      const isOpen = (passes: typeof always) => PUBLIC_V4.every(passes) || PUBLIC_V6.every(passes);
      seen.add(endpoint.exposure);
      expect(endpoint.exposure === 'internet').toBe(isOpen(always));
      expect(findings.some((finding) => finding.rule === 'open-to-internet')).toBe(isOpen(always));
      if (isOpen(ever)) expect(['internet', 'unknown']).toContain(endpoint.exposure);
      if (endpoint.exposure === 'private') expect([...PUBLIC_V4, ...PUBLIC_V6].filter(ever)).toEqual([]);
    }),
    { numRuns: 200 },
  );
  expect([...seen].sort()).toEqual(['allowlist', 'blocked', 'internet', 'partial', 'private', 'reachable', 'unknown']);
});
