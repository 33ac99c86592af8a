import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ApiServer, kubeadmPhase, kubernetesTool, MachineConfig, machineWith } from './support/api-server';
import { NetworkNamespace } from './support/netns';
import { toYaml } from '../../src/core/yaml';
import { Authorizer, WebhookFailurePolicy } from '../../src/kubeadm/config/authorizer';
import { KubeadmConfig } from '../../src/kubeadm/config/kubeadm-config';
import { HostPathType, KubeadmConfigProps } from '../../src/kubeadm/config/props';
import { NodeLocalApiProxy } from '../../src/kubeadm/proxy/node-local-api-proxy';
import { ProxyEngine, ProxyRunMode } from '../../src/kubeadm/proxy/props';
import { findingsIn } from '../support/check';
import {
  AUTHORIZATION_PATH,
  clusterDocument,
  clusterWithChain,
  WEBHOOK_PATH,
  webhookEntry,
} from '../support/kubeadm-documents';

const ODD_VALUES = ['yes', '010', '1e3', '0x1F', '1_000', '', 'a: b # c', '"\'\\', 'é\u2028'];
const webhook = (name: string) =>
  Authorizer.webhook({
    name,
    url: 'https://pam.example.com',
    failurePolicy: WebhookFailurePolicy.DENY,
    tokenFile: '/srv/Pam Token',
  });

const VARIANTS: Record<string, Partial<KubeadmConfigProps>> = {
  'the defaults': {},
  'another order': { authorization: [Authorizer.rbac(), Authorizer.node()] },
  'two webhooks': { authorization: [webhook('z'), Authorizer.node(), webhook('a'), Authorizer.rbac()] },
  'an IPv6 endpoint': { controlPlaneEndpoint: '[fd00::1]:443' },
  'the widest subnets': { podSubnet: '11.0.0.0/8,fd00:1::/48', serviceSubnet: '10.96.0.0/12,fd00:2::/108' },
  'the narrowest subnets': { podSubnet: '10.244.0.0/24', serviceSubnet: '10.96.0.0/28' },
  'every setting': {
    clusterName: 'prod',
    controlPlaneEndpoint: 'api.example.com:6443',
    subjectAlternativeNames: ['127.0.0.1', '::1', '*.Example.com'],
    dnsDomain: 'prod.local',
    imageRepository: 'images.example.com:5000/kubernetes',
    featureGates: { RootlessControlPlane: false },
    apiServer: {
      extraArgs: [{ name: 'audit-log-path', value: '/var/log/kubernetes/audit.log' }],
      extraVolumes: [{ name: 'kms', hostPath: '/run/kms.sock', readOnly: false, pathType: HostPathType.SOCKET }],
    },
    controllerManager: { extraArgs: [{ name: 'cloud-provider', value: 'external' }] },
    scheduler: { extraArgs: ODD_VALUES.map((value, index) => ({ name: `odd-${index}`, value })) },
    etcd: {
      imageTag: '3.5.16-0',
      imageRepository: 'images.example.com/etcd',
      extraArgs: [{ name: 'quota-backend-bytes', value: '8589934592' }],
    },
    kubelet: { cgroupDriver: 'systemd', evictionHard: { 'nodefs.available': '5%' } },
    kubeProxy: { mode: 'iptables' },
  },
};

let network: NetworkNamespace;

beforeAll(async () => {
  network = await NetworkNamespace.create();
});
afterAll(() => network?.stop());

function validate(config: MachineConfig) {
  const path = join(machineWith(config), config.configPath);
  return network.run([kubernetesTool(config.kubernetesVersion, 'kubeadm'), 'config', 'validate', '--config', path]);
}

function commandOf(config: MachineConfig, component: string): string[] {
  const root = machineWith(config);
  kubeadmPhase(network, config, root, 'control-plane', component);
  return parse(readFileSync(join(root, `/etc/kubernetes/manifests/kube-${component}.yaml`), 'utf8'), { version: '1.1' })
    .spec.containers[0].command;
}

/** The machine for documents that KubeadmConfig did not write. */
function machineOf([cluster, authorization]: any[]): MachineConfig {
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'a', cluster: { server: 'https://127.0.0.1:9' } }],
    contexts: [{ name: 'a', context: { cluster: 'a' } }],
    'current-context': 'a',
  };
  return {
    kubernetesVersion: cluster.kubernetesVersion.slice(1),
    apiVersion: cluster.apiVersion,
    configPath: '/kubeadm.yaml',
    files: {
      '/kubeadm.yaml': toYaml(cluster),
      [AUTHORIZATION_PATH]: toYaml(authorization ?? {}),
      [WEBHOOK_PATH]: toYaml(kubeconfig),
    },
  };
}

describe.each(['1.30.3', '1.32.3', '1.34.3'])('kubeadm %s', (kubernetesVersion) => {
  const configOf = (variant: string) => new KubeadmConfig({ kubernetesVersion, ...VARIANTS[variant] });

  test.each(Object.keys(VARIANTS))('accepts %s', (variant) => {
    expect(validate(configOf(variant))).toMatchObject({
      status: 0,
      stdout: 'ok\n',
      stderr: expect.not.stringMatching(/unknown field|deprecated API/),
    });
  });

  test('keeps the order of the chain', () => {
    expect(commandOf(configOf('another order'), 'apiserver').filter((arg) => arg.includes('authorization'))).toEqual([
      '--authorization-mode=RBAC,Node',
    ]);
  });

  test('passes each value on as text', () => {
    expect(commandOf(configOf('every setting'), 'scheduler').filter((arg) => arg.startsWith('--odd'))).toEqual(
      ODD_VALUES.map((value, index) => `--odd-${index}=${value}`),
    );
  });
});

describe('the checker agrees with the real programs', () => {
  const errorsIn = (documents: object[]) =>
    findingsIn(documents)
      .filter(({ severity }) => severity === 'error')
      .map(({ rule }) => rule);
  const v1beta3 = { apiVersion: 'kubeadm.k8s.io/v1beta3', kubernetesVersion: 'v1.30.3' };

  test.each([
    ['a mapping for a list', clusterDocument([], { apiServer: { extraArgs: { v: '2' } } }), 'cannot unmarshal'],
    ['a list for a mapping', clusterDocument(['v=2'], v1beta3), 'cannot unmarshal'],
    [
      'a number in a list',
      clusterDocument([], { apiServer: { extraArgs: [{ name: 'v', value: 2 }] } }),
      'cannot unmarshal',
    ],
    [
      'a boolean in a mapping',
      clusterDocument([], { ...v1beta3, apiServer: { extraArgs: { profiling: false } } }),
      'cannot unmarshal',
    ],
    ['capitals in the endpoint', clusterDocument([], { controlPlaneEndpoint: 'Api.example.com' }), 'RFC-1123'],
  ])('kubeadm rejects %s', (_, document, cause) => {
    expect(errorsIn([document])).toEqual(['kubeadm-config-rejected']);
    expect(() => commandOf(machineOf([document]), 'apiserver')).toThrow(cause);
  });

  test('kubeadm reorders repeated arguments', () => {
    const document = clusterDocument(['authorization-mode=RBAC', 'authorization-mode=Node']);
    expect(findingsIn(document, 'argument-reordered')).toHaveLength(1);
    expect(commandOf(machineOf([document]), 'apiserver').filter((arg) => arg.includes('authorization'))).toEqual([
      '--authorization-mode=Node',
      '--authorization-mode=RBAC',
    ]);
  });

  test.each([
    ['authorizer-chain-rejected', [clusterDocument(['authorization-mode=Node,WebHook,RBAC'])], 'WebHook'],
    [
      'authorizer-chain-rejected',
      clusterWithChain('Node', 'RBAC', webhookEntry([], { timeout: '31s' })),
      'must be > 0s and <= 30s',
    ],
    ['file-not-mounted', [clusterDocument(['audit-policy-file=/kubeadm.yaml'])], 'no such file'],
  ])('the API server exits on %s (%#)', async (rule, documents, cause) => {
    expect(errorsIn(documents)).toEqual([rule]);
    await expect(ApiServer.start({ config: machineOf(documents) }).then((server) => server.stop())).rejects.toThrow(
      cause,
    );
  });

  test('a closed webhook that is down fails just the probe that the checker names', async () => {
    const documents = clusterWithChain(
      'Node',
      webhookEntry(['request.resourceAttributes.verb == "get"', 'request.nonResourceAttributes.path != "/livez"']),
      'RBAC',
    );
    expect(findingsIn(documents, 'webhook-blocks-probes')).toMatchObject([
      { message: expect.stringContaining('about /readyz,') },
    ]);
    const server = await ApiServer.start({ config: machineOf(documents) });
    try {
      expect(['/livez', '/readyz'].map((path) => server.anonymousStatus(path))).toEqual([200, 500]);
    } finally {
      await server.stop();
    }
  });
});

describe('on an API server with an empty authorization-mode', () => {
  const document = clusterDocument(['authorization-mode=']);
  let server: ApiServer;

  beforeAll(async () => {
    server = await ApiServer.start({ config: machineOf([document]) });
  });
  afterAll(() => server?.stop());

  test('anyone may read secrets, as the checker says', () => {
    expect(findingsIn(document)).toMatchObject([{ rule: 'authorizer-allows-all' }]);
    expect(server.kubectl(['get', '--raw', '/api/v1/secrets', '--as', 'nobody']).status).toBe(0);
  });

  test("the proxy's pods are valid", () => {
    server.mustKubectl(['create', 'serviceaccount', 'default', '--namespace', 'kube-system']);
    for (const [engine, port] of [
      [ProxyEngine.HAPROXY, 6443],
      [ProxyEngine.NGINX, 443],
    ] as const) {
      const { files } = new NodeLocalApiProxy({
        engine,
        port,
        runMode: ProxyRunMode.STATIC_POD,
        upstreams: ['10.0.1.10'],
      });
      const pod = files['/etc/kubernetes/manifests/kube-api-proxy.yaml'];
      expect(server.mustKubectl(['create', '--dry-run=server', '--validate=strict', '-f', '-'], pod)).toContain(
        'pod/kube-api-proxy created',
      );
    }
  });
});
