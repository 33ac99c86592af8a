import { ApiServer } from './support/api-server';
import { CLASSIC_BACKEND_REMEDY } from '../../src/core/load-balancing';
import { KubeadmConfig } from '../../src/kubeadm/config/kubeadm-config';

jest.setTimeout(120_000);

// A client that, like a Classic Load Balancer, has TLS 1.2 at most, no ALPN and no ECDHE.
const CLASSIC_CLIENT = ['curl', '--silent', '--insecure', '--no-alpn', '--tls-max', '1.2', '--ciphers', 'kRSA:kDHE'];
const HANDSHAKE_FAILED = 35;

const [REMEDY] = /TLS_\w+/.exec(CLASSIC_BACKEND_REMEDY)!;

test.each([
  ['at its defaults refuses', [], HANDSHAKE_FAILED],
  [
    'with the cipher that we name takes',
    [{ name: 'tls-cipher-suites', value: `TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,${REMEDY}` }],
    0,
  ],
])('an API server of 1.30 %s a client without ECDHE', async (_, extraArgs, status) => {
  const config = new KubeadmConfig({ kubernetesVersion: '1.30.0', apiServer: { extraArgs } });
  const server = await ApiServer.start({ config });
  try {
    expect(server.network.run([...CLASSIC_CLIENT, `${server.url}/livez`]).status).toBe(status);
  } finally {
    await server.stop();
  }
});
