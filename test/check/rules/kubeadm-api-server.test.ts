import { findingsIn } from '../../support/check';
import { clusterDocument as cluster } from '../../support/kubeadm-documents';

const apiVersion = 'kubeadm.k8s.io/v1beta4';
const init = (localAPIEndpoint) => ({ apiVersion, kind: 'InitConfiguration', localAPIEndpoint });
const join = (localAPIEndpoint) => ({ apiVersion, kind: 'JoinConfiguration', controlPlane: { localAPIEndpoint } });
const at = (controlPlaneEndpoint) => cluster([], { controlPlaneEndpoint });
const OWN = { advertiseAddress: '10.0.1.5' };
const severities = (input, rule) =>
  findingsIn(input, rule)
    .map(({ severity }) => severity)
    .join();

test.each<[string, object, string]>([
  ['bound to loopback', cluster(['bind-address=::1']), 'warning'],
  ['advertising loopback', cluster(['advertise-address=127.0.0.1']), 'warning'],
  ['a link-local machine', [cluster(), init({ advertiseAddress: '169.254.1.1' })], 'warning'],
  ['a joining machine on loopback', [cluster(), join({ advertiseAddress: '127.0.0.1' })], 'warning'],
  ['bound to another address', [cluster(['bind-address=10.0.2.5']), init(OWN)], 'warning'],
  ['another port than the default', cluster(['secure-port=443']), 'warning'],
  ['another port than bindPort', [cluster(['secure-port=6443']), init({ bindPort: 443 })], 'warning'],
  ['another port than a joining machine', [cluster(['secure-port=443']), init({ bindPort: 443 }), join({})], 'warning'],
  ["another port of the machine's own address", [at('10.0.1.5:443'), init(OWN)], 'warning'],
  ['an endpoint on loopback', at('localhost:6443'), 'note'],

  ['bound to all', [cluster(['bind-address=0.0.0.0']), init(OWN)], ''],
  ['bound to its address', [cluster(['bind-address=10.0.1.5']), init(OWN)], ''],
  ['ports that agree', [cluster(['secure-port=443']), init({ bindPort: 443 })], ''],
  ['bindPort 0', [cluster(['secure-port=6443']), init({ bindPort: 0 })], ''],
  ['a placeholder', [cluster(['secure-port=443']), init({ bindPort: '${PORT}' })], ''],
  ["a load balancer's own port", [at('api.example.com:443'), init(OWN)], ''],
  [
    'a scheduler on loopback',
    cluster([], { scheduler: { extraArgs: [{ name: 'bind-address', value: '127.0.0.1' }] } }),
    '',
  ],
])('api-server-unreachable: %s', (_, input, expected) => {
  expect(severities(input, 'api-server-unreachable')).toBe(expected);
});

test.each([
  ['token-auth-file=/etc/kubernetes/pki/tokens.csv', 'warning'],
  ['client-ca-file=/etc/kubernetes/pki/company.crt', 'warning'],
  ['requestheader-allowed-names=', 'warning'],
  ['kubernetes-service-node-port=30443', 'warning'],
  ['service-account-lookup=false', 'warning'],
  ['disable-admission-plugins=NodeRestriction', 'warning'],
  ['a-flag-of-next-year=true', 'warning'],
  ['oidc-issuer-url=https://id.example.com oidc-client-id=k8s tls-min-version=VersionTLS13', 'note'],
  ['service-account-lookup=true client-ca-file=/etc/kubernetes/pki/ca.crt', ''],
  ['profiling=false audit-log-maxage=30 v=2 request-timeout=1m disable-admission-plugins=DefaultStorageClass', ''],
])('argument-not-judged: %s', (args, expected) => {
  expect(severities(cluster(args.split(' ')), 'argument-not-judged')).toBe(expected);
});

test.each([
  [{ jwt: [{ issuer: { url: 'https://id.example.com' } }] }, 'note'],
  [{ anonymous: { enabled: true } }, ''],
])('argument-not-judged: an AuthenticationConfiguration with %j', (fields, expected) => {
  const file = { apiVersion: 'apiserver.config.k8s.io/v1', kind: 'AuthenticationConfiguration', ...fields };
  const input = [cluster(['authentication-config=/etc/kubernetes/pki/authentication.yaml']), file];
  expect(severities(input, 'argument-not-judged')).toBe(expected);
});
