import { found } from './findings';
import {
  ALB,
  att,
  attributes,
  changed,
  EKS,
  from,
  fromGroup,
  group,
  INTERNAL,
  ISOLATED,
  listener,
  NLB,
  OFFICE,
  PRESERVING,
  PRIVATE,
  ref,
  resource,
  targetGroup,
  TLS,
  TLS_NLB,
  VPC_CONFIG,
} from './templates';

const severities = (template: object, rule: string) => found(template, rule).map(({ severity }) => severity);
const boots = (script: string) => ({ 'Node.UserData': { 'Fn::Base64': { 'Fn::Sub': script } } });

describe.each([
  ['health-check-fails', { 'Tg.HealthCheckProtocol': 'HTTP' }],
  ['health-check-fails', { 'Tg.HealthCheckProtocol': 'HTTPS', 'Tg.HealthCheckPath': '/ping' }],
  ['health-check-fails', { 'Tg.TargetGroupAttributes.1': { Key: 'proxy_protocol_v2.enabled', Value: 'true' } }],
  ['self-connection-fails', { ...INTERNAL, ...PRESERVING }],
  ['plaintext-to-tls-port', { Listener: listener('TLS', 6443, TLS) }],
  [
    'host-open-to-internet',
    { 'Node.SubnetId': ref('PublicA'), 'NodeGroup.SecurityGroupIngress.1': from('0.0.0.0/0', 2379) },
  ],
])('%s, for %j', (rule, mistake) => {
  test.each([
    ['warning', 'only the port', {}],
    ['warning', 'a machine with kubectl', boots('dnf install -y kubectl')],
    ['error', 'a boot script', boots('curl -sfL https://get.k3s.io | sh -')],
    ['error', 'a tag', { 'Node.Tags': [{ Key: { 'Fn::Sub': 'kubernetes.io/cluster/${Open}' }, Value: 'owned' }] }],
  ])('is a(n) %s given %s', (severity, _, evidence) => {
    expect(severities(changed(NLB, mistake, evidence), rule)).toEqual([severity]);
  });
});

describe('a load balancer that only ends TLS', () => {
  const record = (Name: string) =>
    resource('Route53::RecordSet', { Name, AliasTarget: { DNSName: { 'Fn::Sub': 'dualstack.${Lb.DNSName}' } } });
  const byName = boots('kubeadm join api.example.com:6443 --token x');

  test.each([
    ['warning', 'no node is known to use it', boots('kubeadm init')],
    ['warning', 'nodes join elsewhere', { ...byName, Record: record('people.example.com') }],
    ['warning', 'the name has two records', { ...byName, A: record('api.example.com'), B: record('api.example.com') }],
    ['error', 'nodes join through it', boots('K3S_URL=https://${Lb.DNSName}:6443 sh install.sh')],
    [
      'error',
      'nodes join through its record',
      { ...boots('controlPlaneEndpoint: "${Record}"'), Record: record('a.b') },
    ],
    ['error', "nodes spell out its record's name", { ...byName, Record: record('api.example.com.') }],
    [
      'error',
      'nodes join through a CNAME',
      {
        ...byName,
        Record: resource('Route53::RecordSet', { Name: 'api.example.com', ResourceRecords: [att('Lb', 'DNSName')] }),
      },
    ],
  ])('is a(n) %s if %s', (severity, _, changes) => {
    const template = changed(NLB, { Listener: listener('TLS', 6443, TLS), 'Tg.Protocol': 'TLS' }, changes);
    expect(severities(template, 'no-passthrough-listener')).toEqual([severity]);
  });
});

describe('targets that answer /readyz', () => {
  const probed = changed(TLS_NLB, {
    Tg: targetGroup('TLS', 443, { HealthCheckProtocol: 'HTTPS', HealthCheckPath: '/readyz' }),
    NodeGroup: group(fromGroup('LbGroup', 443), fromGroup('LbGroup', 30080)),
    LbGroup: group(from(OFFICE, 443), from(OFFICE, 80)),
  });
  const http = { Plain: targetGroup('TCP', 30080), Http: listener('TCP', 80, {}, 'Plain') };

  test.each([
    [
      'take the proxy protocol',
      { 'Tg.TargetGroupAttributes': attributes({ 'proxy_protocol_v2.enabled': 'true' }) },
      [],
    ],
    ['also serve port 80', http, []],
    ['are pods, as are those on port 80', { ...http, 'Tg.Targets': [], 'Plain.Targets': [] }, []],
    ['leave port 80 to others', { ...http, 'Plain.Targets': [{ Id: 'i-1' }] }, ['no-passthrough-listener']],
  ])('and %s', (_, changes, rules) => {
    expect(found(changed(probed, changes)).map(({ rule }) => rule)).toEqual(rules);
  });
});

test.each([
  ['warning', undefined],
  ['error', 'HTTPS'],
])('plain HTTP to port 443 is a(n) %s if the health check is %s', (severity, HealthCheckProtocol) => {
  const template = changed(ALB, { Tg: targetGroup('HTTP', 443, { HealthCheckProtocol }) });
  expect(severities(template, 'plaintext-to-tls-port')).toEqual([severity]);
});

describe('a cluster with only a public endpoint, in subnets that cannot reach it', () => {
  const fargate = (Subnets?: object[]) => ({
    Pods: resource('EKS::FargateProfile', { ClusterName: ref('Cluster'), Subnets }),
  });

  test.each([
    ['no nodes', {}, ['warning']],
    ['Auto Mode', { 'Cluster.ComputeConfig': { Enabled: true, NodePools: ['system'] } }, ['error']],
    ['Fargate', fargate(), ['error']],
    [
      'Fargate behind a listed address',
      { ...fargate(PRIVATE), [`${VPC_CONFIG}.PublicAccessCidrs`]: [{ 'Fn::Sub': '${Eip}/32' }] },
      [],
    ],
  ])('with %s', (_, changes, expected) => {
    const cluster = {
      Nodes: undefined,
      [`${VPC_CONFIG}.EndpointPrivateAccess`]: false,
      [`${VPC_CONFIG}.SubnetIds`]: ISOLATED,
    };
    expect(severities(changed(EKS, cluster, changes), 'nodes-locked-out')).toEqual(expected);
  });
});
