// The checker's rules about nodes, against the programs that they describe.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kubernetesTool } from './support/api-server';
import { loopbackCertificate } from './support/certificate';
import { eventually, NetworkNamespace } from './support/netns';
import { toYaml } from '../../src/core/yaml';
import { findingsIn } from '../support/check';
import { clusterDocument } from '../support/kubeadm-documents';
import { JOINS } from '../support/kubeadm-nodes';
import { scratchFile, scratchFolder } from '../support/scratch';
import { tool } from '../support/tools';

const nodeRegistration = { name: 'machine', criSocket: 'unix:///run/none.sock' };

let network: NetworkNamespace;
beforeEach(async () => {
  network = await NetworkNamespace.create();
});
afterEach(() => network.stop());

test.each(JOINS)('kubeadm agrees on a join with %s', (_, document, isValid) => {
  const file = scratchFile('join.yaml', toYaml({ ...document, nodeRegistration }));
  const { status } = network.run([kubernetesTool('1.34', 'kubeadm'), 'config', 'validate', '--config', file]);
  expect(status === 0).toBe(isValid);
});

test("a shared advertise-address outranks a machine's own", () => {
  const cluster = clusterDocument(['advertise-address=10.0.0.1'], { controlPlaneEndpoint: 'api.example.org:6443' });
  const localAPIEndpoint = { advertiseAddress: '10.0.0.2' };
  const init = { apiVersion: cluster.apiVersion, kind: 'InitConfiguration', localAPIEndpoint, nodeRegistration };
  const root = scratchFolder({ 'kubeadm.yaml': toYaml(cluster, init) });
  const phase = ['init', 'phase', 'control-plane', 'apiserver', '--rootfs', root, '--config', '/kubeadm.yaml'];
  network.must([kubernetesTool('1.34', 'kubeadm'), ...phase]);

  const manifest = readFileSync(join(root, 'etc/kubernetes/manifests/kube-apiserver.yaml'), 'utf8');
  expect(manifest.match(/--advertise-address=.*/g)).toEqual(['--advertise-address=10.0.0.1']);
  expect(findingsIn([cluster, init], 'machine-address-shared')).toHaveLength(1);
});

test.each([
  [{ 'client-cert-auth': 'false' }, false],
  [{ 'client-cert-auth': 'false', 'trusted-ca-file': '' }, true],
])('etcd with %j answers a client that has no certificate: %s', async (args, isOpen) => {
  const pki = loopbackCertificate();
  const certificate = join(pki, 'tls.crt');
  const url = 'https://127.0.0.1:2379';
  const flags = {
    'data-dir': scratchFolder(),
    'listen-client-urls': url,
    'advertise-client-urls': url,
    'cert-file': certificate,
    'key-file': join(pki, 'tls.key'),
    'trusted-ca-file': certificate,
    ...args,
  };
  network.start([tool('etcd-3.5', 'etcd'), ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)]);
  const ask = (...more: string[]) =>
    network.run(['curl', '-sf', '--cacert', certificate, ...more, `${url}/version`]).status;
  await eventually(() => expect(ask('--cert', certificate, '--key', join(pki, 'tls.key'))).toBe(0));

  expect(ask() === 0).toBe(isOpen);
  const extraArgs = Object.entries(args).map(([name, value]) => ({ name, value }));
  expect(findingsIn(clusterDocument([], { etcd: { local: { extraArgs } } }), 'etcd-open')).toHaveLength(isOpen ? 1 : 0);
});
