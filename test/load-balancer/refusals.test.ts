import { Duration, Lazy, Stack } from 'aws-cdk-lib';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { AlbArnTarget, InstanceIdTarget, IpTarget } from 'aws-cdk-lib/aws-elasticloadbalancingv2-targets';
import * as route53 from 'aws-cdk-lib/aws-route53';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { autoScalingGroup, CERTIFICATE_ARN, OFFICE, testStack, synthesized } from './fixture';
import { Access } from '../../src/access/access';
import { Allowlist } from '../../src/access/allowlist';
import { ApiListener } from '../../src/load-balancer/api-listener';
import { TlsPolicy } from '../../src/load-balancer/tls-policy';
import { expectRefusal } from '../support/refusal';

type Case = [code: string, fragment: string, props: (given: any) => object];

const { seconds } = Duration;
const TOKEN_PORT = Lazy.number({ produce: () => 6443 });
const service = (port) => ({
  _backend: { port, tls: false },
  attachToNetworkTargetGroup: () => ({ targetType: 'ip' }),
});
const alias =
  (recordName) =>
  ({ stack }) => ({
    aliasRecord: { zone: new route53.HostedZone(stack, 'Zone', { zoneName: 'example.com' }), recordName },
  });
const logs =
  (options, bucketProps = {}) =>
  ({ stack, bothListeners }) => ({
    listeners: bothListeners(),
    accessLogs: { bucket: new s3.Bucket(stack, 'Logs', bucketProps), ...options },
  });
const mapping =
  (fields, access = Access.vpcOnly()) =>
  ({ vpc }) => ({
    access,
    subnetMappings: [{ subnet: (access === OFFICE ? vpc.publicSubnets : vpc.privateSubnets)[0], ...fields }],
  });
const tls =
  (options) =>
  ({ bothListeners }) => ({ listeners: bothListeners(options) });

const BOTH: Case[] = [
  ['access-required', 'Stack/Api', () => ({ access: undefined })],
  ['ipv6-not-enabled', 'dualStack', () => ({ access: Access.internetFrom(Allowlist.of('2600:1f18::/56')) })],
  ['invalid-listeners', 'empty', () => ({ listeners: [] })],
  ['invalid-listeners', 'Two listeners have the port 6443', tls({ port: 6443 })],
  ['invalid-listeners', 'Listener 1', () => ({ listeners: [{ port: 443 }] })],
  ['not-a-tls-policy', 'TlsPolicy.named', tls({ policy: 'ELBSecurityPolicy-2016-08' })],
  [
    'certificate-in-other-region',
    'us-east-1',
    (given) =>
      tls({
        certificate: acm.Certificate.fromCertificateArn(
          given.stack,
          'Far',
          CERTIFICATE_ARN.replace('eu-west-1', 'us-east-1'),
        ),
      })(given),
  ],
  ['token-not-allowed', 'targetPort', () => ({ targetPort: TOKEN_PORT })],
  ['token-not-allowed', 'healthCheck.port', () => ({ healthCheck: { port: TOKEN_PORT } })],
  ['invalid-health-check', 'not below the interval', () => ({ healthCheck: { timeout: seconds(10) } })],
  ['invalid-targets', 'A target is not', ({ group }) => ({ targets: [group('Nodes')] })],
  ['invalid-load-balancer-name', 'letters, digits and hyphens', () => ({ loadBalancerName: 'api.prod' })],
  [
    'invalid-load-balancer-subnets',
    'is not public',
    () => ({ access: OFFICE, vpcSubnets: { subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS } }),
  ],
  [
    'invalid-load-balancer-subnets',
    'in one zone',
    ({ vpc }) => ({ vpcSubnets: { subnets: [vpc.publicSubnets[0], vpc.privateSubnets[0]] } }),
  ],
  [
    'invalid-load-balancer-subnets',
    'No subnet is selected',
    () => ({ vpcSubnets: { availabilityZones: ['eu-west-1z'] } }),
  ],
  [
    'invalid-load-balancer-subnets',
    'needs public subnets',
    ({ stack }) => ({
      access: OFFICE,
      vpc: ec2.Vpc.fromVpcAttributes(stack, 'Closed', {
        vpcId: 'vpc-1',
        availabilityZones: ['a'],
        privateSubnetIds: ['subnet-1'],
      }),
    }),
  ],
  [
    'too-many-security-groups',
    '6 security groups',
    ({ group }) => ({ additionalSecurityGroups: [...'ABCDE'].map(group) }),
  ],
  ['invalid-alias-record', 'outside the zone', alias('api.example.org.')],
  ['invalid-alias-record', 'not a host name', alias('https://api')],
  ['invalid-alias-record', 'not a host name', alias(undefined)],
  ['invalid-access-logs', 'AWSLogs', logs({ prefix: 'AWSLogs' })],
  ['invalid-access-logs', 'that AWS manages', logs({}, { encryption: s3.BucketEncryption.KMS_MANAGED })],
  [
    'invalid-access-logs',
    'us-east-1',
    (given) =>
      logs({
        bucket: new s3.Bucket(new Stack(given.stack.node.root, 'Far', { env: { region: 'us-east-1' } }), 'Logs'),
      })(given),
  ],
];

const NETWORK: Case[] = [
  ['tls-policy-wrong-type', 'Stack/Api, port 443', tls({ policy: TlsPolicy.named('ELBSecurityPolicy-2015-03') })],
  ['invalid-load-balancer-name', 'internal-', () => ({ loadBalancerName: 'internal-api' })],
  ['invalid-health-check', 'ignore the path', () => ({ healthCheck: { protocol: 'TCP', path: '/readyz' } })],
  ['invalid-health-check', 'speaks TLS', () => ({ healthCheck: { protocol: 'HTTP' } })],
  ['invalid-health-check', '"TLS"', () => ({ healthCheck: { protocol: 'TLS' } })],
  ['invalid-health-check', '"readyz"', () => ({ healthCheck: { path: 'readyz' } })],
  ['invalid-targets', 'mix', () => ({ targets: [new IpTarget('10.0.1.10'), new InstanceIdTarget('i-1')] })],
  ['invalid-targets', '"alb"', () => ({ targets: [new AlbArnTarget('arn', 443)] })],
  ['invalid-targets', 'set up for API servers', () => ({ targets: [new IpTarget('10.0.1.10'), service(80)] })],
  ['invalid-targets', 'a Service on port 80', () => ({ targets: [service(80), service(81)] })],
  ['load-balancer-option-ignored', 'targetPort is 81', () => ({ targets: [service(80)], targetPort: 81 })],
  ['load-balancer-option-ignored', 'TLS listeners only', (given) => ({ ...logs({})(given), listeners: undefined })],
  ['load-balancer-options-conflict', 'routed to itself', () => ({ preserveClientIp: true })],
  ['load-balancer-options-conflict', 'IPv6 targets', () => ({ targetIpAddressType: 'ipv6' })],
  ['load-balancer-options-conflict', 'vpcSubnets', (given) => ({ ...mapping({})(given), vpcSubnets: {} })],
  ['invalid-load-balancer-subnets', 'is not public', (given) => ({ ...mapping({})(given), access: OFFICE })],
  ['invalid-subnet-mapping', 'Elastic IP', mapping({ allocationId: 'eipalloc-1' })],
  ['invalid-subnet-mapping', 'not an allocation ID', mapping({ allocationId: '44.1.2.3' }, OFFICE)],
  ['invalid-subnet-mapping', 'fixed private address', mapping({ privateIpv4Address: '10.0.1.10' }, OFFICE)],
  ['invalid-subnet-mapping', 'dualStack', mapping({ ipv6Address: '2600:1f18::10' })],
  ['invalid-subnet-mapping', 'UDP', mapping({ sourceNatIpv6Prefix: {} })],
  ['invalid-subnet-mapping', 'not one IPv4 address', mapping({ privateIpv4Address: '10.0.1.10/32' })],
  [
    'invalid-subnet-mapping',
    '10.0.1.3 is not a usable address of 10.0.1.0/24',
    mapping({ privateIpv4Address: '10.0.1.3' }),
  ],
  ['invalid-subnet-mapping', '10.0.1.255 is not', mapping({ privateIpv4Address: '10.0.1.255' })],
];

const CLASSIC: Case[] = [
  [
    'tls-policy-wrong-type',
    'No Classic Load Balancer',
    tls({ policy: TlsPolicy.named('ELBSecurityPolicy-TLS13-1-2-2021-06') }),
  ],
  [
    'tls-policy-wrong-type',
    'No Classic Load Balancer',
    tls({ policy: TlsPolicy.unlisted('ELBSecurityPolicy-TLS13-1-2-2021-06', 'why') }),
  ],
  ['tls-policy-no-match', 'fips: true', tls({ policy: TlsPolicy.satisfying({ fips: true }) })],
  ['load-balancer-option-ignored', 'alpnPolicy', tls({ alpnPolicy: 'HTTP2Only' })],
  [
    'load-balancer-option-ignored',
    'additionalCertificates',
    (given) => tls({ additionalCertificates: [given.certificate] })(given),
  ],
  [
    'load-balancer-option-ignored',
    'idleTimeout',
    () => ({ listeners: [ApiListener.passthrough({ idleTimeout: seconds(60) })] }),
  ],
  ['load-balancer-option-ignored', 'path', () => ({ healthCheck: { path: '/readyz' } })],
  ['invalid-targets', 'with a security group', ({ stack, vpc }) => ({ targets: [autoScalingGroup(stack, vpc, null)] })],
  ['invalid-access-logs', '10 minutes', logs({ interval: Duration.minutes(10) })],
  ['invalid-access-logs', 'a KMS key', logs({}, { encryption: s3.BucketEncryption.KMS })],
];

describe.each([
  ['nlb', NETWORK],
  ['classic', CLASSIC],
])('%s', (kind, own) => {
  test.each([...BOTH, ...own])('%s: %s', (code, fragment, props) => {
    const given = testStack();
    expectRefusal(() => given[kind](props(given)), code, fragment);
  });

  const nlb = kind === 'nlb';
  test.each([
    ['port', 1, 65535, (port) => ({ listeners: [ApiListener.passthrough({ port })] })],
    ['targetPort', 1, 65535, (targetPort) => ({ targetPort })],
    nlb
      ? [
          'idleTimeout',
          60,
          6000,
          (value) => ({ listeners: [ApiListener.passthrough({ idleTimeout: seconds(value) })] }),
        ]
      : ['idleTimeout', 1, 3600, (value) => ({ idleTimeout: seconds(value) })],
    ['deregistrationDelay', 0, 3600, (value) => ({ deregistrationDelay: seconds(value) })],
    ['interval', 5, 300, (value) => ({ healthCheck: { interval: seconds(value) } })],
    ['timeout', 2, nlb ? 120 : 60, (value) => ({ healthCheck: { timeout: seconds(value), interval: seconds(300) } })],
    ['healthyThresholdCount', 2, 10, (healthyThresholdCount) => ({ healthCheck: { healthyThresholdCount } })],
    ['unhealthyThresholdCount', 2, 10, (unhealthyThresholdCount) => ({ healthCheck: { unhealthyThresholdCount } })],
    ['rulesPerSecurityGroup', 1, 1000, (rulesPerSecurityGroup) => ({ rulesPerSecurityGroup })],
  ] as [string, number, number, any][])('%s runs from %i to %i', (name, min, max, props) => {
    for (const value of [min, max]) expect(() => testStack()[kind](props(value))).not.toThrow();
    for (const value of [min - 1, min + 0.5, max + 1].filter((each) => each >= 0)) {
      expectRefusal(() => testStack()[kind](props(value)), 'out-of-range', name);
    }
  });
});

test.each(['10.0.1.4', '10.0.1.254'])('%s can be a fixed address', (privateIpv4Address) => {
  const given = testStack();
  expect(synthesized(given.nlb(mapping({ privateIpv4Address })(given))).balancer.SubnetMappings).toEqual([
    { SubnetId: 'subnet-private-a', PrivateIPv4Address: privateIpv4Address },
  ]);
});

test('dualStack needs a VPC with IPv6', () => {
  expectRefusal(
    () => synthesized(testStack({ maxAzs: 1 }).nlb({ dualStack: true })),
    'invalid-load-balancer-subnets',
    'no IPv6 range',
  );
});

test.each([
  [
    'tls-policy-unknown',
    '"ELBSecurityPolicy-TLS13-1-2-2021-06"?',
    () => TlsPolicy.named('ELBSecurityPolicy-TLS13-1-2-2021-6'),
  ],
  ['tls-policy-unknown', 'letters, digits and hyphens', () => TlsPolicy.unlisted('a policy', 'why')],
  ['reason-required', 'TlsPolicy.unlisted', () => TlsPolicy.unlisted('ELBSecurityPolicy-2030-01', ' ')],
  ['token-not-allowed', 'TlsPolicy.unlisted', () => TlsPolicy.named(Lazy.string({ produce: () => 'later' }))],
  ['tls-requirement-unknown', 'TlsPolicy.satisfying', () => TlsPolicy.satisfying({ requiredCiphers: ['RC4'] })],
  ['invalid-listeners', '{ port: 443 }', () => ApiListener.passthrough(443 as any)],
  ['token-not-allowed', 'port', () => ApiListener.passthrough({ port: TOKEN_PORT })],
  ['certificate-required', 'ApiListener.tls', () => ApiListener.tls({ policy: TlsPolicy.recommended() } as any)],
  ['certificate-required', 'fromCertificateArn', () => ApiListener.tls({ certificate: CERTIFICATE_ARN } as any)],
  ['load-balancer-option-ignored', 'policy', () => ApiListener.passthrough({ policy: TlsPolicy.recommended() } as any)],
  [
    'load-balancer-option-ignored',
    '350 seconds',
    () => ApiListener.tls({ certificate: testStack().certificate, idleTimeout: seconds(60) } as any),
  ],
])('%s: %s', (code, fragment, action) => expectRefusal(action, code, fragment));
