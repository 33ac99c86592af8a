import { check } from '../../src/check';
import { readPaths } from '../../src/check/sources';
import { scratchFolder } from '../support/scratch';

function checked(files, parameters = {}) {
  const texts = Object.entries(files).map(([name, content]) => [
    name,
    typeof content === 'string' ? content : JSON.stringify(content, undefined, 1),
  ]);
  const options = { parameters: new Map<string, string>(Object.entries(parameters)) };
  const { problems, findings, coverage } = check(readPaths([scratchFolder(Object.fromEntries(texts))], options));
  expect(problems).toEqual([]);
  const warnings = findings.filter(({ rule, acknowledged }) => rule === 'not-read' && !acknowledged);
  const kinds = coverage().unfamiliar.map(({ kind }) => kind);
  return { warnings, kinds, standing: warnings.length > 0 ? 'warned' : kinds.length > 0 ? 'listed' : 'silent' };
}

describe('a file that names the parameters of a template', () => {
  const template = `
Parameters:
  OfficeCidr: { Type: String, Default: 44.1.2.0/24 }
  PartnerCidr: { Type: String }
  Stage: { Type: String, Default: live }
  CostCentre: { Type: String, Default: none }
  VpcId: { Type: String }
Conditions:
  IsTest: !Equals [!Ref Stage, test]
  IsOpen: !Or [!Condition IsTest, !Condition IsTest]
Resources:
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: API
      VpcId: !Ref VpcId
      Tags: [{ Key: cost, Value: !Ref CostCentre }]
      SecurityGroupIngress:
        - { IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: !If [IsOpen, 0.0.0.0/0, !Sub '\${OfficeCidr}'] }
        - { IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: !Ref PartnerCidr }
`;

  test.each([
    ['env/a.json', [{ ParameterKey: 'OfficeCidr', ParameterValue: '0.0.0.0/0' }], 'warned'],
    ['a.json', [{ ParameterValue: '0.0.0.0/0', ParameterKey: 'OfficeCidr' }], 'warned'],
    ['a.json', { Parameters: { Stage: 'test' } }, 'warned'],
    ['a.json', ['OfficeCidr=0.0.0.0/0'], 'warned'],
    ['a.json', { PartnerCidr: '0.0.0.0/0' }, 'warned'],
    ['samconfig.toml', 'parameter_overrides = "CostCentre=\\"a\\" OfficeCidr=\\"0.0.0.0/0\\""', 'warned'],
    ['config/a.yaml', 'parameters:\n  OfficeCidr: !stack_output net.yaml::Range', 'warned'],
    ['config/a.yaml', 'parameters:\n  OfficeCidr:\n    - 44.1.2.0/24\n    - 0.0.0.0/0', 'warned'],
    ['.taskcat.yml', 'tests:\n  a:\n    parameters:\n      Stage: test', 'warned'],
    ['live.env', 'OfficeCidr=0.0.0.0/0', 'warned'],
    ['Makefile', 'up:\n\taws $(ARGS) ParameterKey=OfficeCidr,ParameterValue=$(RANGE)', 'warned'],

    ['a.json', [{ ParameterKey: 'OfficeCidr', ParameterValue: '44.1.2.0/24' }], 'listed'],
    ['samconfig.toml', 'parameter_overrides = "OfficeCidr=\\"44.1.2.0/24\\" Stage=live"', 'listed'],
    ['a.json', { Parameters: { VpcId: 'vpc-1' } }, 'listed'],

    ['a.json', { Parameters: { CostCentre: '7' } }, 'silent'],
    ['ci.yaml', 'Stage: test', 'silent'],
    ['a.yaml', '# OfficeCidr: 0.0.0.0/0', 'silent'],
  ])('%s with %j is %s', (name, content, standing) => {
    expect(checked({ 'group.yaml': template, [name]: content }).standing).toBe(standing);
  });

  test('is named with the option that checks it, until that is given', () => {
    const files = { 'group.yaml': template, 'live.yaml': 'parameters:\n  OfficeCidr: 0.0.0.0/0' };
    expect(checked(files).warnings).toMatchObject([
      {
        location: { file: expect.stringMatching(/live\.yaml$/), line: 2 },
        fix: expect.stringContaining('--parameter OfficeCidr=0.0.0.0/0'),
      },
    ]);
    expect(checked(files, { OfficeCidr: '0.0.0.0/0' }).warnings).toEqual([]);
  });

  test('goes with the nearest template', () => {
    const other = template.replace('44.1.2.0', '44.7.7.0');
    const files = { 'a/group.yaml': template, 'b/group.yaml': other, 'b/live.env': 'OfficeCidr=44.7.7.0/24' };
    expect(checked(files).standing).toBe('listed');
  });
});

const object = (apiVersion, kind, rest, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'a', ...metadata },
  ...rest,
});
const pod = (container, metadata = {}) => object('v1', 'Pod', { spec: { containers: [container] } }, metadata);
const configMap = (config, name = 'a') => object('v1', 'ConfigMap', { data: { config } }, { name });
const release = (chart, values) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { spec: { chart: { spec: { chart } }, values } });

describe('a relay', () => {
  test.each([
    [pod({ image: 'bitnami/kubectl', args: ['proxy', '--address', '0.0.0.0'] }), 'warned'],
    [pod({ command: ['sh', '-c', 'kubectl -n a port-forward svc/db 5432 --address=$(POD_IP)'] }), 'warned'],
    [pod({ image: 'alpine/socat', args: ['TCP-LISTEN:8443,fork', 'TCP:$(KUBERNETES_SERVICE_HOST):443'] }), 'warned'],
    [configMap('location / { proxy_pass https://kubernetes.default.svc; }'), 'warned'],
    [configMap('backend api\n  server one 10.100.0.1:443 check'), 'warned'],
    [configMap('localIP = "kubernetes.default"\nlocalPort = 443'), 'warned'],
    [release('edge', { rules: [{ service: 'tcp://kubernetes.default:443' }] }), 'warned'],
    [{ tcp: { 6443: 'default/kubernetes:443' } }, 'warned'],

    [configMap('whither: kubernetes.default.svc'), 'listed'],
    [object('argoproj.io/v1alpha1', 'AppProject', { spec: { server: 'https://kubernetes.default.svc' } }), 'listed'],

    [pod({ image: 'bitnami/kubectl', args: ['proxy', '--port=8001'] }), 'silent'],
    [pod({ image: 'bitnami/kubectl', args: ['proxy', '--address=127.0.0.1'] }), 'silent'],
    [pod({ image: 'nginx', command: ['sh', '-c', 'curl -k https://kubernetes.default.svc/healthz'] }), 'silent'],
    [configMap('- target_label: __address__\n  replacement: kubernetes.default.svc:443\n- job: envoy'), 'silent'],
    [configMap('# proxy_pass https://kubernetes.default.svc;'), 'silent'],
  ])('in %j is %s', (content, standing) => {
    expect(checked({ 'a.json': content }).standing).toBe(standing);
  });

  test.each([
    ['cloudflared', ['44.1.2.0/24'], 'warned'],
    ['cloudflared', ['0.0.0.0/0'], 'silent'],
    ['client', ['44.1.2.0/24'], 'silent'],
  ])('by %s to a Service that admits %j is %s', (name, loadBalancerSourceRanges, standing) => {
    const spec = { type: 'LoadBalancer', loadBalancerSourceRanges, ports: [{ port: 80 }] };
    const files = {
      'service.json': object('v1', 'Service', { spec }, { name: 'admin', namespace: 'shop' }),
      'map.json': configMap('service: http://admin.shop.svc.cluster.local', name),
    };
    expect(checked(files).standing).toBe(standing);
  });
});

test('a Helm release is listed by its chart, and its values are searched for a relay', () => {
  const template = (values) => ({
    Resources: {
      A: { Type: 'Custom::AWSCDK-EKS-HelmChart', Properties: { Chart: 'edge', Values: JSON.stringify(values) } },
    },
  });
  const { kinds } = checked({ 'a.json': template({}), 'b.json': release('redis', {}) });
  expect(kinds).toEqual(['Helm release of "edge"', 'HelmRelease of "redis"']);
  expect(checked({ 'a.json': template({ upstream: 'https://kubernetes.default' }) }).standing).toBe('warned');
});

test.each([
  ['etcd0+json.json', [{ op: 'add', path: '/spec/containers/0/command/-', value: '--peer-auto-tls' }], 'warned'],
  ['kube-apiserver+json.yaml', '- { op: remove, path: /spec/containers/0/command/4 }', 'warned'],
  ['kube-scheduler.yaml', 'spec:\n  containers:\n    - command: [--bind-address=0.0.0.0]', 'warned'],
  ['kubeletconfiguration+merge.yaml', 'readOnlyPort: 10255', 'warned'],
  ['api.json', pod({ image: 'a', command: ['kube-apiserver', '--token-auth-file=/t'] }), 'warned'],
  ['db.json', pod({ image: 'a', command: ['etcd', '--auto-tls'] }, { namespace: 'kube-system' }), 'warned'],
  ['etcd+json.yaml', '- { op: add, path: /spec/containers/0/command/-, value: --quota-backend-bytes=9 }', 'listed'],
  ['kube-apiserver.yaml', 'spec:\n  priority: 7', 'listed'],
  ['kubeletconfiguration.yaml', 'maxPods: 50', 'listed'],
  ['etcd.json', pod({ image: 'etcd:3', command: ['etcd', '--auto-tls'] }, { namespace: 'shop' }), 'silent'],
  [
    'init.json',
    { apiVersion: 'kubeadm.k8s.io/v1beta4', kind: 'InitConfiguration', patches: { directory: '/p' } },
    'listed',
  ],
  ['etcd-values.yaml', 'args: [--auto-tls]', 'silent'],
])('the control plane file %s with %j is %s', (name, content, standing) => {
  expect(checked({ [name]: content }).standing).toBe(standing);
});

test.each([
  ['a.libsonnet', "svc.mixin.spec.withType(\n  'LoadBalancer')", 'warned'],
  ['a.jsonnet', "local exposure = if public then 'LoadBalancer' else 'ClusterIP';", 'warned'],
  ['a.jsonnet', "k.networking.v1.ingress.new('a')", 'warned'],
  ['a.cue', 'spec: type: *"LoadBalancer" | "ClusterIP"', 'warned'],
  ['a.cue', 'spec: type: core.#ServiceTypeLoadBalancer', 'warned'],
  ['a.k', 'kind = "Ingress"', 'warned'],
  ['a.nix', 'services.a.spec.type = lib.mkForce "LoadBalancer";', 'warned'],
  ['a.nix', 'resource.aws_eks_cluster.a = { };', 'warned'],
  ['a.dhall', '{ type = Some "LoadBalancer" }', 'warned'],
  ['a.tf', 'type = var.public ? "LoadBalancer" : "ClusterIP"', 'warned'],
  ['a.jsonnet', "svc.spec.withType('ClusterIP')", 'listed'],
  ['a.jsonnet', "assert svc.spec.type != 'LoadBalancer';", 'listed'],
  ['a.cue', '#Type: "ClusterIP" | "LoadBalancer"', 'listed'],
  ['a.tf', 'metrics = [["AWS/ApplicationELB", "RequestCount", "LoadBalancer", var.name]]', 'listed'],
  ['flake.nix', '{ packages = [ kubectl ]; }', 'silent'],

  ['a.sh', 'kubectl -n a get services --field-selector=spec.type=LoadBalancer', 'silent'],
  ['a.sh', '$KUBECTL delete svc \\\n  --field-selector spec.type=LoadBalancer', 'silent'],
  ['a.sh', 'kubectl get svc -o yaml | grep "type: LoadBalancer"', 'silent'],
  ['a.sh', 'kubectl get svc a || kubectl expose pod a --type=LoadBalancer', 'warned'],
  ['a.sh', 'kubectl get svc a -o yaml | sed "s/type: .*/type: LoadBalancer /" | kubectl apply -f -', 'warned'],
])('the sign in %s with %j is %s', (name, content, standing) => {
  expect(checked({ [name]: content }).standing).toBe(standing);
});
