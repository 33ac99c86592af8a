import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Aspects, CfnResource, NestedStack, Stack, Stage } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { IpTarget } from 'aws-cdk-lib/aws-elasticloadbalancingv2-targets';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import {
  Access,
  Allowlist,
  ClassicApiLoadBalancer,
  KubeadmCluster,
  KubeadmConfig,
  OperatorTunnel,
  Perimeter,
  SecureApiLoadBalancer,
  ServiceTarget,
} from '../../src';
import { check } from '../../src/check';
import { readPaths } from '../../src/check/sources';
import { handler, newCluster } from '../eks/fixture';
import { autoScalingGroup, OFFICE, testStack } from '../load-balancer/fixture';
import { ENV } from '../support/stacks';

const RULE = 'more-open-than-declared';
const API = ec2.Port.tcp(6443);
const { HTTPS } = ec2.Port;
const FAR = ec2.Peer.ipv4('172.20.0.0/16');
const TEAM = Access.privateFromRanges(Allowlist.of('10.0.8.0/24'));

/** The rule's findings in the app's assembly, as "severity: message". The synthesis must have reported the same. */
function findingsOf(scope: Construct) {
  const app = scope.node.root as App;
  const printed = jest.mocked(console.error).mockClear();
  let failure = '';
  try {
    app.synth();
  } catch (error: any) {
    failure = error.message;
  }
  const { findings, problems } = check(readPaths([app.outdir]));
  const own = findings.filter(({ rule, acknowledged }) => rule === RULE && !acknowledged);
  const report = `${failure} ${printed.mock.calls.flat()}`;
  expect(problems).toEqual([]);
  expect(report.includes(`::${RULE}`)).toBe(own.length > 0);
  expect(failure !== '').toBe(own.some(({ severity }) => severity === 'error'));
  for (const { message } of own) expect(report).toContain(message);
  return own.map(({ severity, message }) => `${severity}: ${message}`);
}

/** One finding for each pattern, and no other. */
function expectFindings(scope: Construct, patterns: RegExp[]) {
  expect(findingsOf(scope)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
}

const override = (group, port, CidrIp = '172.20.0.0/16') =>
  group.node.defaultChild.addPropertyOverride('SecurityGroupIngress', [
    { IpProtocol: 'tcp', FromPort: port, ToPort: port, CidrIp },
  ]);
const inAspect = (scope, action) =>
  Aspects.of(scope.node.root).add({ visit: (node) => void (node === scope.node.root && action()) });
const ownRule = (scope, group, port) =>
  new ec2.CfnSecurityGroupIngress(scope, 'Rule', {
    groupId: group.securityGroupId,
    ipProtocol: 'tcp',
    fromPort: port,
    toPort: port,
    cidrIp: '172.20.0.0/16',
  });
const plainRule = (scope, group) =>
  new CfnResource(scope, 'Plain', {
    type: 'AWS::EC2::SecurityGroupIngress',
    properties: { GroupId: group.securityGroupId, IpProtocol: '-1', CidrIp: '172.21.0.0/16' },
  });

/** A plain load balancer for the same machines. */
function vendor({ stack, vpc, group, servers }, peer?: ec2.IPeer, port = 6443) {
  const front = peer && group('Front');
  front?.addIngressRule(peer, HTTPS);
  const balancer = new elbv2.NetworkLoadBalancer(stack, 'Vendor', { vpc, securityGroups: front && [front] });
  balancer
    .addListener('Api', { port: 443 })
    .addTargets('Servers', { port, targets: [servers], preserveClientIp: false });
  servers.connections.allowFrom(front ?? ec2.Peer.ipv4('10.0.8.0/24'), ec2.Port.tcp(port));
  return balancer;
}

type Row = [string, (given: any) => unknown, ...RegExp[]];

const LOAD_BALANCER_ROWS: Row[] = [
  [
    'an override on an additional group',
    ({ extra }) => override(extra, 6443),
    /^error: .*Extra opens port 6443 to 172.20/,
  ],
  ['a resource for an additional group', ({ stack, extra }) => ownRule(stack, extra, 6443), /^error: .*Extra opens/],
  [
    'an aspect on every group',
    ({ stack }) =>
      Aspects.of(stack).add({
        visit: (node) => void (node instanceof ec2.SecurityGroup && node.addIngressRule(FAR, API)),
      }),
    /^error: .*Stack\/Api\/.* opens port 6443 to 172.20/,
    /^error: .*Extra opens/,
    /^warning: .*Nodes lets 172.20.0.0\/16 reach its targets directly/,
  ],
  [
    'an aspect that adds a resource',
    ({ stack, api }) => inAspect(stack, () => plainRule(stack, api.securityGroup)),
    /^error: .* to 172.21/,
  ],
  [
    "an override on the user's own resource",
    ({ stack, api }) => ownRule(stack, api.securityGroup, 6443).addPropertyOverride('CidrIp', '172.16.0.0/12'),
    /^error: .* to 172.16/,
  ],
  [
    "an override that moves the user's resource to it",
    ({ stack, api, group }) =>
      ownRule(stack, group('Other'), 6443).addPropertyOverride('GroupId', api.securityGroup.securityGroupId),
    /^error: .* to 172.20/,
  ],
  [
    'direct rules',
    ({ servers, group }) => [FAR, group('Tools')].map((peer) => servers.connections.allowFrom(peer, ec2.Port.allTcp())),
    /^warning: .* lets 172.20.0.0\/16, Stack\/Tools reach its targets directly on TCP port 6443/,
  ],
  ['a second load balancer', (given) => vendor(given, FAR), /^warning: .*172.20.0.0\/16, but Stack\/Vendor forwards/],
  [
    'a second one of ours',
    ({ stack, vpc, servers }) => new ClassicApiLoadBalancer(stack, 'Old', { vpc, access: OFFICE, targets: [servers] }),
    /^warning: .*44.10.20.0\/24, but Stack\/Old/,
  ],
  [
    'nothing that is named, for another port, or acknowledged',
    (given) => {
      const { stack, api, extra, servers, group } = given;
      const runner = group('Runner');
      for (const peer of [runner, FAR]) api.connections.allowDefaultPortFrom(peer);
      for (const peer of [runner, servers, ec2.Peer.ipv4('172.20.1.0/24')]) servers.connections.allowFrom(peer, API);
      const workers = group('Workers');
      workers.connections.allowFrom(servers, ec2.Port.tcp(10250));
      workers.connections.allowTo(servers, API);
      override(extra, 6443, '10.0.8.0/25');
      const scraper = ec2.Peer.ipv4('192.168.0.0/24');
      servers.connections.allowFrom(scraper, ec2.Port.tcp(9100));
      inAspect(stack, () => api.connections.allowFrom(scraper, ec2.Port.tcp(9100)));
      Perimeter.acknowledge(vendor(given, scraper), { rule: RULE, reason: 'the support contract' });
    },
  ],
  ['no second load balancer for the same sources', (given) => vendor(given, ec2.Peer.ipv4('10.0.8.0/25'))],
  ['none for another port', (given) => vendor(given, FAR, 9345)],
];

describe('around a load balancer, synthesis and check both find', () => {
  function balancer(kind, props = {}) {
    const given = testStack();
    const servers = autoScalingGroup(given.stack, given.vpc);
    const extra = given.group('Extra');
    const api = given[kind]({ access: TEAM, targets: [servers], additionalSecurityGroups: [extra], ...props });
    return { ...given, servers, extra, api };
  }

  test.each(LOAD_BALANCER_ROWS)('%s', (_, change, ...patterns) => {
    const given = balancer('nlb');
    change(given);
    expectFindings(given.stack, patterns);
  });

  test.each(LOAD_BALANCER_ROWS.slice(2, 3))('%s of a Classic one', (_, change, ...patterns) => {
    const given = balancer('classic');
    change(given);
    expectFindings(given.stack, patterns);
  });

  test('a second one without a security group', () => {
    const given = balancer('nlb');
    (vendor(given).node.defaultChild as CfnResource).addPropertyDeletionOverride('SecurityGroups');
    expectFindings(given.stack, [/^warning: .*without a security group, but Stack\/Vendor/]);
  });

  test("only a warning where an additional group serves the user's own listener", () => {
    const { stack, api, extra, servers } = balancer('nlb');
    api.loadBalancer
      .addListener('Metrics', { port: 9100 })
      .addTargets('Metrics', { port: 9100, targets: [servers], preserveClientIp: false });
    servers.connections.allowFrom(api, ec2.Port.tcp(9100));
    extra.addIngressRule(FAR, ec2.Port.tcp(9100));
    expectFindings(stack, [/^warning: .*Extra opens port 9100/]);
  });

  test('no group of a VPC that the access names whole, but one from elsewhere', () => {
    const { stack, servers, group } = balancer('nlb', { access: Access.vpcOnly() });
    for (const peer of [group('Workers'), ec2.Peer.securityGroupId('sg-12345678')]) {
      servers.connections.allowFrom(peer, API);
    }
    expectFindings(stack, [/ lets sg-12345678 reach/]);
  });

  test('a direct rule to targets that are only addresses', () => {
    const { stack, nlb, group } = testStack();
    const servers = group('Servers');
    nlb({ access: TEAM, targets: [new IpTarget('10.0.1.5')], targetSecurityGroups: [servers] });
    servers.addIngressRule(FAR, API);
    expectFindings(stack, [/^warning: .*Servers lets 172.20/]);
  });

  test("a direct rule to a KubeadmCluster's control plane, and not its workers'", () => {
    const { stack, vpc } = testStack({});
    const config = new KubeadmConfig({ kubernetesVersion: '1.34.3' });
    const cluster = new KubeadmCluster(stack, 'Kube', { vpc, config, access: OFFICE });
    cluster.controlPlaneSecurityGroup.addIngressRule(FAR, API);
    cluster.workers.connections.allowTo(cluster.controlPlaneSecurityGroup, ec2.Port.allTcp());
    expectFindings(stack, [/^warning: .*ControlPlane\/SecurityGroup lets 172.20.0.0\/16 reach/]);
  });

  test('the same in a nested stack of a stage, with peers from other stacks', () => {
    const stage = new Stage(testStack().stack.node.root, 'Prod', { env: ENV });
    const [network, platform, tools] = ['Network', 'Platform', 'Tools'].map((id) => new Stack(stage, id));
    const vpc = new ec2.Vpc(network, 'Vpc', { maxAzs: 1 });
    const extra = new ec2.SecurityGroup(network, 'Extra', { vpc });
    const access = Access.privateFrom(new ec2.SecurityGroup(network, 'Vpn', { vpc }), ec2.Peer.ipv4(vpc.vpcCidrBlock));
    const api = new SecureApiLoadBalancer(new NestedStack(platform, 'Inner'), 'Api', {
      vpc,
      access,
      additionalSecurityGroups: [extra],
    });
    new ec2.SecurityGroup(tools, 'Runner', { vpc }).connections.allowToDefaultPort(api);
    override(extra, 6443);
    expectFindings(stage, [/^error: .*Extra opens port 6443 to 172.20.0.0\/16,/]);
  });
});

describe('around a cluster, synthesis and check both find', () => {
  function cluster(before: (shared: ec2.SecurityGroup) => unknown = () => {}, props: any = {}) {
    const given = testStack();
    const shared = given.group('Shared');
    before(shared);
    const made = newCluster(
      (stack) => ({ access: TEAM, securityGroup: shared, kubectlProviderOptions: handler(stack), ...props }),
      given,
    );
    return { ...given, ...made, shared };
  }

  test('a rule that its group brings, even when narrowed', () => {
    const { stack, shared } = cluster((group) => group.connections.allowFrom(FAR, ec2.Port.allTraffic()));
    override(shared, 443, '172.20.1.0/24');
    expectFindings(stack, [/^warning: .*Shared opens port 443 to 172.20.1.0\/24/]);
  });

  test('a group that its group admitted already', () => {
    const { stack } = cluster((group) => group.connections.allowInternally(HTTPS));
    expectFindings(stack, [/^warning: .*Shared opens port 443 to Stack\/Shared/]);
  });

  test.each<Row>([
    ['a later rule of its group', ({ shared }) => shared.addIngressRule(FAR, HTTPS), /^warning: .*Shared opens/],
    [
      'a later rule of its group for every port',
      ({ shared, group }) => shared.addIngressRule(group('Apps'), ec2.Port.allTraffic()),
      /^warning: .*Shared opens port 443 to Stack\/Apps/,
    ],
    ['an override on its group', ({ shared }) => override(shared, 443), /^error: .*Shared opens/],
    [
      'an aspect on the group that it shares with its nodes',
      (given) => inAspect(given.stack, () => given.cluster.clusterSecurityGroup.addIngressRule(FAR, HTTPS)),
      /^error: .*ClusterSecurityGroupId opens port 443/,
    ],
    [
      "another cluster's access in its group",
      ({ stack, vpc, shared }) =>
        newCluster(
          { access: Access.vpcOnly(), securityGroup: shared },
          { stack: new Construct(stack, 'Wide') as Stack, vpc },
        ),
      /^warning: .*Shared opens port 443 to 10.0.0.0\/16/,
    ],
  ])('%s', (_, change, ...patterns) => {
    const given = cluster();
    change(given);
    expectFindings(given.stack, patterns);
  });

  test('nothing that is named, whether or not its group had the rule', () => {
    const given = cluster((shared) => {
      shared.addIngressRule(ec2.Peer.ipv4('10.0.8.0/24'), HTTPS);
      shared.addIngressRule(ec2.Peer.ipv4('10.0.0.0/8'), ec2.Port.SSH);
    });
    const { stack, vpc, group, shared } = given;
    for (const peer of [ec2.Peer.ipv4('192.168.1.0/24'), group('Ci')]) given.cluster.allowApiAccessFrom(peer);
    given.cluster.connections.allowDefaultPortFrom(ec2.Peer.ipv4('192.168.2.0/24'));
    given.cluster.controlPlaneSecurityGroup.connections.allowFrom(group('Vpn'), HTTPS);
    ownRule(stack, shared, 443);
    plainRule(stack, shared);
    new OperatorTunnel(stack, 'Tunnel', {
      cluster: given.cluster,
      operators: [iam.Role.fromRoleName(stack, 'Ops', 'Ops')],
    });
    // This target opens the cluster's group on the API's port, from an aspect.
    const pods = new ServiceTarget(stack, 'Pods', { cluster: given.cluster, name: 'web', port: 443 });
    const plain = new elbv2.NetworkLoadBalancer(stack, 'Web', { vpc, securityGroups: [group('Front')] });
    plain.addListener('Tls', { port: 443 }).addTargets('Pods', { port: 443, targets: [pods] });
    expectFindings(stack, []);
  });

  test("a range that reaches a ServiceTarget's pods directly", () => {
    const given = cluster(undefined, { defaultCapacityType: eks.DefaultCapacityType.AUTOMODE });
    const pods = new ServiceTarget(given.stack, 'Pods', { cluster: given.cluster, name: 'web', port: 8080 });
    given.nlb({ access: TEAM, targets: [pods] });
    for (const peer of [FAR, given.group('OtherNodes')]) pods.connections.allowDefaultPortFrom(peer);
    expectFindings(given.stack, [/^warning: .* lets 172.20.0.0\/16 reach its targets directly on TCP port 8080/]);
  });

  test("a second load balancer for a ServiceTarget's Service, unless it is for another port", () => {
    const { stack, vpc, ...given } = cluster();
    const bind = (id, access, port) => {
      const targets = [new ServiceTarget(stack, `${id}Pods`, { cluster: given.cluster, name: 'web', port })];
      new SecureApiLoadBalancer(stack, id, { vpc, access, targets });
    };
    bind('Inner', TEAM, 8443);
    bind('Outer', OFFICE, 8443);
    bind('Metrics', Access.vpcOnly(), 9100);
    expectFindings(stack, [/^warning: .*44.10.20.0\/24, but Stack\/Outer.*: Service web/]);
  });

  test("a patch that widens a Service, and another Service for the same pods' port", () => {
    const given = cluster();
    const add = (name, selector, access, port = 80) =>
      given.cluster.addService(name, { name, access, selector, ports: [{ port }] });
    add('admin', { app: 'admin', tier: 'web' }, TEAM);
    add('db', { app: 'db', tier: 'web' }, Access.vpcOnly());
    add('again', { app: 'admin' }, OFFICE);
    add('metrics', { app: 'admin' }, Access.vpcOnly(), 9100);
    add('shop', { app: 'shop' }, OFFICE);
    new eks.KubernetesPatch(given.stack, 'Patch', {
      cluster: given.cluster,
      resourceName: 'service/shop',
      applyPatch: { spec: { loadBalancerSourceRanges: ['44.10.0.0/16'] } },
      restorePatch: {},
    });
    expectFindings(given.stack, [
      /^error: It admits 44.10.0.0\/16/,
      /^warning: .*44.10.20.0\/24, but .*again.* app=admin/,
    ]);
  });
});

describe('the declaration', () => {
  function assembly() {
    const { stack, nlb } = testStack();
    const api = nlb({ access: TEAM });
    override(api.securityGroup, 6443);
    expectFindings(stack, [/^error: It admits 172.20/]);
    const { outdir } = stack.node.root as App;
    const file = join(outdir, 'Stack.metadata.json');
    const text = readFileSync(file, 'utf8');
    const checkWith = (edit: (entry: any) => unknown) => {
      const tables = Object.entries<any[]>(JSON.parse(text)).map(([path, entries]) => [
        path,
        entries.flatMap((entry) => (entry.type === 'cdk-kube-perimeter:declaration' ? edit(entry) : entry)),
      ]);
      writeFileSync(file, JSON.stringify(Object.fromEntries(tables)));
      return check(readPaths([outdir]));
    };
    return { outdir, checkWith, metadata: JSON.parse(text) };
  }
  const { outdir, checkWith, metadata } = assembly();

  test('lies beside the template, in a form that never changes', () => {
    const declared = (path) => metadata[path].find(({ type }) => type === 'cdk-kube-perimeter:declaration').data;
    expect(readFileSync(join(outdir, 'Stack.template.json'), 'utf8')).not.toContain('declaration');
    expect(declared('/Stack/Api/SecurityGroup/Resource')).toEqual({
      version: 1,
      own: true,
      rules: [{ by: 'construct', rule: { CidrIp: '10.0.8.0/24', IpProtocol: 'tcp', FromPort: 6443, ToPort: 6443 } }],
    });
    expect(declared('/Stack/Api/LoadBalancer/Resource')).toEqual({
      version: 1,
      groups: [{ 'Fn::GetAtt': ['ApiSecurityGroup2D7B9747', 'GroupId'] }],
      additionalGroups: [],
      ports: [6443],
      vpcRange: '10.0.0.0/16',
    });
  });

  test('may be absent, as in an assembly of the first release', () => {
    const { problems, endpoints, findings } = checkWith(() => []);
    expect([problems, endpoints.length, findings.filter(({ rule }) => rule === RULE)]).toEqual([[], 1, []]);
  });

  test.each([
    [{ version: 2 }, 'has version 2'],
    ['text', 'has no version'],
  ])('is refused as %j', (data, cause) => {
    expect(checkWith((entry) => ({ ...entry, data })).problems).toMatchObject([
      { cause: expect.stringContaining(cause) },
    ]);
  });

  test('admits nobody where its lists are broken', () => {
    const data = { version: 1, own: true, rules: [7, { by: 'nobody' }], groups: {}, ports: 'all', vpcRange: [null] };
    expect(checkWith((entry) => ({ ...entry, data })).findings).toContainEqual(expect.objectContaining({ rule: RULE }));
  });

  test('is written for a construct that an aspect makes', () => {
    const { stack, nlb } = testStack();
    inAspect(stack, () => nlb().connections.allowDefaultPortFrom(FAR));
    expectFindings(stack, []);
  });
});
