/** JoinConfigurations, for the checker and for the real kubeadm that it must agree with. */

export const TOKEN = 'q1w2e3.r4t5y6u7i8o9p0a1';
export const DISCOVERY = {
  apiServerEndpoint: 'api.example.org:6443',
  token: TOKEN,
  caCertHashes: [`sha256:${'ab'.repeat(32)}`],
};

export function joinDocument(byToken: object = {}, fields: object = {}) {
  const discovery = { bootstrapToken: { ...DISCOVERY, ...byToken } };
  return { apiVersion: 'kubeadm.k8s.io/v1beta4', kind: 'JoinConfiguration', discovery, ...fields };
}

const BY_FILE = { file: { kubeConfigPath: 'https://files.example.org/discovery.conf' } };

/** A name, a document, and whether `kubeadm config validate` takes it. */
export const JOINS: [string, object, boolean][] = [
  ['a token and a hash', joinDocument(), true],
  ['an IPv6 address', joinDocument({ apiServerEndpoint: '[fd00::1]:6443' }), true],
  ['no hash, on purpose', joinDocument({ caCertHashes: undefined, unsafeSkipCAVerification: true }), true],
  ['a file', joinDocument({}, { discovery: BY_FILE }), true],
  ['no hash', joinDocument({ caCertHashes: [] }), false],
  ['no port', joinDocument({ apiServerEndpoint: 'api.example.org' }), false],
  ['a URL', joinDocument({ apiServerEndpoint: 'https://api.example.org:6443' }), false],
  ['no endpoint', joinDocument({ apiServerEndpoint: undefined }), false],
  ['a short token', joinDocument({ token: TOKEN.slice(1) }), false],
  ['no discovery', joinDocument({}, { discovery: undefined }), false],
  ['a token and a file', joinDocument({}, { discovery: { ...BY_FILE, bootstrapToken: DISCOVERY } }), false],
  [
    'a short certificate key',
    joinDocument({}, { controlPlane: { certificateKey: 'abcd', localAPIEndpoint: { advertiseAddress: '10.0.0.2' } } }),
    false,
  ],
];
