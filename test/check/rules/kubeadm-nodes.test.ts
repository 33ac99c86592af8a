import { check } from '../../../src/check';
import { readTexts } from '../../../src/check/sources';
import { CLUSTER_INFO_PATH, PROBE_PATHS } from '../../../src/core/kubeadm/anonymous';
import { toYaml } from '../../../src/core/yaml';
import { findingsIn } from '../../support/check';
import { clusterDocument } from '../../support/kubeadm-documents';
import { joinDocument as join, JOINS, TOKEN } from '../../support/kubeadm-nodes';

const cluster = (args: string[] = [], fields = {}) =>
  clusterDocument(args, { controlPlaneEndpoint: 'api.example.org:6443', ...fields });
const init = (fields) => ({ apiVersion: 'kubeadm.k8s.io/v1beta4', kind: 'InitConfiguration', ...fields });
const kubelet = (fields) => ({ apiVersion: 'kubelet.config.k8s.io/v1beta1', kind: 'KubeletConfiguration', ...fields });
const proxy = (fields) => ({
  apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
  kind: 'KubeProxyConfiguration',
  ...fields,
});
const extraArgs = (args) => ({ extraArgs: Object.entries(args).map(([name, value]) => ({ name, value })) });
const withFlags = (args) => ({ nodeRegistration: { kubeletExtraArgs: extraArgs(args).extraArgs } });
const etcd = (args) => cluster([], { etcd: { local: extraArgs(args) } });
const anonymousFor = (...paths) => [
  cluster(['authentication-config=/etc/kubernetes/pki/authentication.yaml']),
  {
    apiVersion: 'apiserver.config.k8s.io/v1',
    kind: 'AuthenticationConfiguration',
    anonymous: { enabled: true, conditions: paths.map((path) => ({ path })) },
  },
];
const ANONYMOUS = { authentication: { anonymous: { enabled: true } } };
const ALLOW = { authorization: { mode: 'AlwaysAllow' } };
const at = (advertiseAddress) => ({ localAPIEndpoint: { advertiseAddress } });

/** Each row has a name, the input, and a fragment of each warning. */
const CASES: Record<string, [string, object, ...string[]][]> = {
  'kubelet-open': [
    ['the defaults', [cluster(), kubelet({})]],
    ['open to all', kubelet({ ...ANONYMOUS, ...ALLOW }), 'can run commands', 'anyone whom it authenticates'],
    ['anonymous alone', [init({}), join(), kubelet(ANONYMOUS)], 'only RBAC'],
    ['an argument of a node', join({}, withFlags({ 'anonymous-auth': 'true' })), '--anonymous-auth'],
    [
      'the mapping of v1beta3',
      init({
        apiVersion: 'kubeadm.k8s.io/v1beta3',
        nodeRegistration: { kubeletExtraArgs: { 'authorization-mode': 'AlwaysAllow' } },
      }),
      'AlwaysAllow',
    ],
    ['the read-only port', kubelet({ readOnlyPort: 10255 }), 'shows its pods'],
    ['that port turned off', init(withFlags({ 'read-only-port': '0' }))],
    ['loopback only', kubelet({ ...ANONYMOUS, ...ALLOW, address: '127.0.0.1' })],
    ['a placeholder', kubelet({ authorization: { mode: '${MODE}' } })],
  ],
  'etcd-open': [
    [
      'HTTP on the network',
      etcd({ 'listen-client-urls': 'https://127.0.0.1:2379,http://0.0.0.0:4001' }),
      '0.0.0.0:4001',
    ],
    ['HTTP on loopback', etcd({ 'listen-client-urls': 'http://[::1]:4001' })],
    ['metrics', etcd({ 'listen-metrics-urls': 'http://0.0.0.0:2381' })],
    ['no CA', etcd({ 'client-cert-auth': 'false', 'trusted-ca-file': '' }), 'trusted-ca-file is empty'],
    ['the switch alone', etcd({ 'client-cert-auth': 'false' })],
  ],
  'join-cannot-work': [
    ['a sound pair', [init({ bootstrapTokens: [{ token: TOKEN }] }), cluster(), join()]],
    [
      'blanks for a script',
      [cluster(), join({ token: 'JOIN_TOKEN', apiServerEndpoint: '${API}', caCertHashes: ['sha256:CA_HASH'] })],
    ],
    ['a hash without its prefix', join({ caCertHashes: ['ab'.repeat(32)] }), 'cannot read as a hash'],
    ['anonymous requests off', [cluster(['anonymous-auth=false']), join()], 'cluster-info'],
    [
      'off, with a file',
      [cluster(['anonymous-auth=false']), join({}, { discovery: { file: { kubeConfigPath: '/a' } } })],
    ],
    ['limited to the probes', [...anonymousFor(...PROBE_PATHS), join()], 'cluster-info'],
    ['and to cluster-info', [...anonymousFor(...PROBE_PATHS, CLUSTER_INFO_PATH), join()]],
    ['tokens off', [cluster(['enable-bootstrap-token-auth=false']), join()], 'enable-bootstrap-token-auth'],
    [
      'no signer',
      [cluster([], { controllerManager: extraArgs({ controllers: '*,tokencleaner' }) }), join()],
      'bootstrapsigner',
    ],
    [
      'another token',
      [init({ bootstrapTokens: [{ token: `a${TOKEN.slice(1)}` }] }), cluster(), join()],
      'none of the tokens',
    ],
    [
      'a token that does not sign',
      [init({ bootstrapTokens: [{ token: TOKEN, usages: ['authentication'] }] }), cluster(), join()],
      '"signing"',
    ],
    ['another port', [cluster(), join({ apiServerEndpoint: 'api.example.org:443' })], 'another port'],
    ['another name', [cluster(), join({ apiServerEndpoint: 'k8s.example.org:6443' })], 'certificate'],
    [
      'a name under a wildcard',
      [
        cluster([], { apiServer: { certSANs: ['*.example.org'] } }),
        join({ apiServerEndpoint: 'k8s.example.org:6443' }),
      ],
    ],
    ["a machine's address", [cluster(), join({ apiServerEndpoint: '10.0.0.1:6443' })]],
    [
      'no shared endpoint',
      [clusterDocument(), join({ apiServerEndpoint: '10.0.0.1:6443' }, { controlPlane: {} })],
      'controlPlaneEndpoint',
    ],
    [
      'two certificate keys',
      [
        init({ certificateKey: 'a'.repeat(64) }),
        cluster(),
        join({}, { controlPlane: { certificateKey: 'b'.repeat(64) } }),
      ],
      'cannot decrypt',
    ],
    [
      "the first node's address",
      [init(at('10.0.0.1')), cluster(), join({}, { controlPlane: at('10.0.0.1') })],
      "first node's",
    ],
  ],
  'machine-address-shared': [
    ['an advertised address', cluster(['advertise-address=10.0.0.1']), '"10.0.0.1"'],
    ['with no room for a second node', clusterDocument(['advertise-address=10.0.0.1'])],
    ["the load balancer's address", cluster(['advertise-address=10.0.0.9'], { controlPlaneEndpoint: '10.0.0.9:6443' })],
    ['every address', cluster(['bind-address=0.0.0.0'], { scheduler: extraArgs({ 'bind-address': '::' }) })],
    ['a bound address', cluster([], { controllerManager: extraArgs({ 'bind-address': '10.0.0.1' }) }), 'bind-address'],
    [
      "etcd's metrics",
      etcd({ 'listen-metrics-urls': 'http://127.0.0.1:2381,http://10.0.0.1:2381' }),
      'http://10.0.0.1:2381',
    ],
    ["the kubelet's", [clusterDocument(), kubelet({ address: '10.0.0.1' })], 'every node'],
    [
      "kube-proxy's",
      [cluster(), proxy({ metricsBindAddress: '10.0.0.1:10249', bindAddress: '0.0.0.0' })],
      'metricsBindAddress',
    ],
    ["in a node's own document", [init({ ...at('10.0.0.1'), ...withFlags({ 'node-ip': '10.0.0.1' }) }), cluster()]],
    [
      'as the endpoint of several',
      [init(at('10.0.0.1')), cluster([], { controlPlaneEndpoint: '10.0.0.1:6443' }), join({}, { controlPlane: {} })],
      'when that one machine stops',
    ],
  ],
};

describe.each(Object.entries(CASES))('%s', (rule, rows) => {
  test.each(rows.map(([name, input, ...fragments]) => ({ name, input, fragments })))(
    '$name',
    ({ input, fragments }) => {
      const expected = fragments.map((fragment) => ({
        severity: 'warning',
        message: expect.stringContaining(fragment),
      }));
      expect(findingsIn(input, rule)).toMatchObject(expected);
    },
  );
});

test.each(JOINS)(
  'a join with %s is judged as kubeadm judges it, and its token is not shown',
  (_, document, isValid) => {
    const findings = findingsIn(document, 'join-cannot-work');
    expect(findings).toHaveLength(isValid ? 0 : 1);
    expect(JSON.stringify(findings)).not.toContain(TOKEN.slice(7));
  },
);

test('a cluster that no token can join is a note while no node tries', () => {
  expect(findingsIn(cluster(['anonymous-auth=false']), 'join-cannot-work')).toMatchObject([{ severity: 'note' }]);
});

test('a node joins the only cluster of its folder', () => {
  const closed = toYaml(cluster(['anonymous-auth=false']));
  const warned = (files) =>
    check(readTexts({ 'a/join.yaml': toYaml(join()), ...files })).findings.some(
      ({ rule, severity }) => rule === 'join-cannot-work' && severity === 'warning',
    );
  expect(warned({ 'a/init.yaml': closed })).toBe(true);
  expect(warned({ 'b/init.yaml': closed })).toBe(false);
  expect(warned({ 'a/init.yaml': closed, 'a/other.yaml': toYaml(cluster()) })).toBe(false);
});
