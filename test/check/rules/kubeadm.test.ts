import fc from 'fast-check';
import { check } from '../../../src/check';
import { readTexts } from '../../../src/check/sources';
import { toYaml } from '../../../src/core/yaml';
import { Authorizer, WebhookFailurePolicy } from '../../../src/kubeadm/config/authorizer';
import { KubeadmConfig } from '../../../src/kubeadm/config/kubeadm-config';
import { checked, findingsIn } from '../../support/check';
import {
  AUTHORIZATION_PATH,
  authorizationDocument,
  clusterDocument as cluster,
  clusterWithChain as chain,
  WEBHOOK_PATH,
  webhookEntry as webhook,
} from '../../support/kubeadm-documents';

const NOT_SYSTEM = '!request.user.startsWith("system:")';
const WEBHOOK_FLAG = `authorization-webhook-config-file=${WEBHOOK_PATH}`;
const V1BETA3 = { apiVersion: 'kubeadm.k8s.io/v1beta3', kubernetesVersion: 'v1.30.3' };
const CONFIG_FLAG = `authorization-config=${AUTHORIZATION_PATH}`;

const rulesIn = (files: Record<string, string>) => check(readTexts(files)).findings.map(({ rule }) => rule);
const hooked = (fields: object) => chain('Node', 'RBAC', webhook([], fields));
const mounted = (mountPath: string, readOnly?: boolean) => ({
  apiServer: { extraVolumes: [{ name: 'a', hostPath: '/srv', mountPath, readOnly }] },
});
const anonymous = (value: object, ...args: string[]) => [
  cluster(['authentication-config=/etc/kubernetes/pki/authentication.yaml', ...args]),
  { apiVersion: 'apiserver.config.k8s.io/v1', kind: 'AuthenticationConfiguration', anonymous: value },
];

describe('finds', () => {
  test.each<[string, string, string, object]>([
    ['authorizer-chain-unknown', 'warning', 'placeholder', cluster(['authorization-mode=${MODES}'])],
    [
      'kubeadm-config-rejected',
      'error',
      'does not read v1beta2',
      { ...cluster([]), apiVersion: 'kubeadm.k8s.io/v1beta2' },
    ],
    ['kubeadm-field-ignored', 'warning', 'at the top level', { ...cluster([]), extraArgs: [] }],
    [
      'authorizer-chain-rejected',
      'error',
      'Write Webhook',
      cluster(['authorization-mode=Node,WebHook,RBAC', WEBHOOK_FLAG]),
    ],
    ['authorizer-chain-rejected', 'error', '" RBAC"', cluster(['authorization-mode=Node, RBAC'])],
    ['authorizer-chain-rejected', 'error', 'more than once', cluster(['authorization-mode=Node,RBAC,Node'])],
    [
      'authorizer-chain-rejected',
      'error',
      'authorization-webhook-config-file is not set',
      cluster(['authorization-mode=Node,RBAC,Webhook']),
    ],
    ['authorizer-chain-rejected', 'error', 'Webhook is not in the chain', cluster([WEBHOOK_FLAG])],
    [
      'authorizer-chain-rejected',
      'error',
      'authorization-policy-file is not set',
      cluster(['authorization-mode=Node,RBAC,ABAC']),
    ],
    ['authorizer-chain-rejected', 'error', 'both', cluster([CONFIG_FLAG, 'authorization-mode=Node,RBAC'])],
    ['authorizer-chain-rejected', 'error', 'empty', chain()],
    ['authorizer-chain-rejected', 'error', 'name is "RBAC"', chain('Node', { type: 'RBAC', name: 'RBAC' })],
    ['authorizer-chain-rejected', 'error', 'webhook is missing', chain('Node', 'RBAC', 'Webhook')],
    ['authorizer-chain-rejected', 'error', 'has a webhook', chain('Node', { ...webhook(), type: 'RBAC' })],
    ['authorizer-chain-rejected', 'error', 'authorizers[2]: timeout is "1m"', hooked({ timeout: '1m' })],
    ['authorizer-chain-rejected', 'error', 'timeout is 3', hooked({ timeout: 3 })],
    ['authorizer-chain-rejected', 'error', 'authorizedTTL is "1d"', hooked({ authorizedTTL: '1d' })],
    ['authorizer-chain-rejected', 'error', 'Write authorizedTTL', hooked({ authorizedTtl: '1m' })],
    ['authorizer-chain-rejected', 'error', 'InClusterConfig', hooked({ connectionInfo: { type: 'InClusterConfig' } })],
    [
      'authorizer-chain-rejected',
      'error',
      'does not read',
      [cluster([CONFIG_FLAG], { kubernetesVersion: '1.31.4' }), authorizationDocument('Node', 'RBAC')],
    ],
    [
      'authorizer-chain-rejected',
      'error',
      'has no cacheAuthorizedRequests',
      [cluster([CONFIG_FLAG], { kubernetesVersion: '1.33.4' }), hooked({ cacheAuthorizedRequests: false })[1]],
    ],
    ['authorizer-allows-all', 'error', 'AlwaysAllow', cluster(['authorization-mode=Node,RBAC,AlwaysAllow'])],
    [
      'authorizer-allows-all',
      'error',
      'AlwaysAllow',
      cluster(['authorization-mode=RBAC', 'authorization-mode=AlwaysAllow']),
    ],
    ['authorizer-allows-all', 'error', 'AlwaysAllow', authorizationDocument('AlwaysAllow')],
    ['authorizer-allows-all', 'error', 'empty argument', cluster(['authorization-mode='])],
    ['authorizer-allows-all', 'error', 'empty argument', cluster(['authorization-config='])],
    [
      'authorizer-allows-all',
      'error',
      'empty argument',
      cluster([], { ...V1BETA3, apiServer: { extraArgs: { 'authorization-mode': null } } }),
    ],
    ['authorizer-missing', 'warning', 'nothing adds Node back', cluster(['authorization-mode=RBAC'])],
    ['authorizer-chain-differs', 'warning', 'never sees', chain('Node', 'RBAC', webhook())],
    ['authorizer-chain-unknown', 'warning', AUTHORIZATION_PATH, cluster([CONFIG_FLAG])],
    [
      'authorizer-chain-unknown',
      'warning',
      'repeated',
      cluster(['authorization-mode=RBAC', 'authorization-mode=Node']),
    ],
    [
      'webhook-fails-open',
      'warning',
      'authorization-config',
      cluster(['authorization-mode=Node,Webhook,RBAC', WEBHOOK_FLAG]),
    ],
    ['webhook-fails-open', 'warning', '"pam"', chain('Node', webhook([], { failurePolicy: 'NoOpinion' }), 'RBAC')],
    ['webhook-blocks-probes', 'error', '/livez and /readyz', chain('Node', webhook(), 'RBAC')],
    [
      'webhook-blocks-probes',
      'error',
      'about /readyz,',
      chain('Node', webhook(['request.nonResourceAttributes.path != "/livez"']), 'RBAC'),
    ],
    [
      'webhook-blocks-probes',
      'error',
      '/livez',
      chain('Node', webhook(['request.resourceAttributes.namespace == "prod"']), 'RBAC'),
    ],
    [
      'webhook-blocks-probes',
      'warning',
      'cannot tell',
      chain('Node', webhook(['request.user.lowerAscii() != "a"']), 'RBAC'),
    ],
    [
      'webhook-blocks-components',
      'warning',
      'system:kube-scheduler, which',
      chain('Node', webhook(['has(request.resourceAttributes)']), 'RBAC'),
    ],
    ['webhook-blocks-components', 'warning', 'about system:node:NAME,', chain('RBAC', webhook(), 'Node')],
    [
      'webhook-condition-unguarded',
      'warning',
      'has(request.resourceAttributes)',
      chain('Node', 'RBAC', webhook(['request.resourceAttributes.verb == "get"'])),
    ],
    ['probes-unauthorized', 'warning', 'anonymous-auth', cluster(['anonymous-auth=false'])],
    [
      'probes-unauthorized',
      'warning',
      'for /livez are',
      anonymous({ enabled: true, conditions: [{ path: '/readyz' }] }),
    ],
    ['probes-unauthorized', 'warning', '/livez and /readyz', anonymous({ enabled: false })],
    ['kubeadm-config-rejected', 'error', 'not a list', cluster([], { apiServer: { extraArgs: { v: '2' } } })],
    ['kubeadm-config-rejected', 'error', 'not a mapping', cluster(['v=2'], V1BETA3)],
    [
      'kubeadm-config-rejected',
      'error',
      'etcd.local.extraArgs is not text',
      cluster([], { etcd: { local: { extraArgs: [{ name: 'v', value: 2 }] } } }),
    ],
    ['kubeadm-config-rejected', 'error', '"--v"', cluster(['--v=2'])],
    ['kubeadm-config-rejected', 'error', 'cloud-provider', cluster(['cloud-provider=external'])],
    ['kubeadm-config-rejected', 'error', 'oidc-client-id', anonymous({ enabled: true }, 'oidc-client-id=a')],
    ['kubeadm-config-rejected', 'error', 'anonymous-auth', anonymous({ enabled: true }, 'anonymous-auth=true')],
    [
      'kubeadm-config-rejected',
      'error',
      'lower case',
      cluster([], { controlPlaneEndpoint: 'Api-1.elb.example.com:6443' }),
    ],
    [
      'kubeadm-config-rejected',
      'error',
      'v1beta3',
      { ...V1BETA3, kind: 'ClusterConfiguration', kubernetesVersion: '1.37.0' },
    ],
    ['kubeadm-field-ignored', 'warning', 'Write apiServer', cluster([], { apiserver: {} })],
    ['kubeadm-field-ignored', 'warning', 'Write extraVolumes', cluster([], { scheduler: { extraVolume: [] } })],
    ['argument-drops-default', 'warning', 'NodeRestriction', cluster(['enable-admission-plugins=AlwaysPullImages'])],
    [
      'argument-reordered',
      'warning',
      '"Node" ahead of "Webhook"',
      cluster(['authorization-mode=Webhook', 'authorization-mode=Node', WEBHOOK_FLAG]),
    ],
    ['file-not-mounted', 'error', 'apiServer.extraVolumes', cluster(['audit-policy-file=/etc/kubernetes/audit.yaml'])],
    [
      'file-not-mounted',
      'error',
      '"/etc/audit-2/a"',
      cluster(['audit-policy-file=/etc/audit-2/a'], mounted('/etc/audit')),
    ],
    ['file-not-mounted', 'error', '"/srv/a"', cluster(['audit-policy-file=/srv/a'], mounted('/etc/audit'))],
    ['file-not-mounted', 'error', 'pki/../a', cluster(['audit-policy-file=/etc/kubernetes/pki/../a'])],
    [
      'file-not-mounted',
      'error',
      'can only read',
      cluster(['audit-log-path=/var/log/audit.log'], mounted('/var/log', true)),
    ],
    [
      'file-not-mounted',
      'error',
      'kubeConfigFile',
      hooked({ connectionInfo: { type: 'KubeConfigFile', kubeConfigFile: '/srv/a' } }),
    ],
    ['file-not-mounted', 'warning', 'audit-log-path', cluster(['audit-log-path=/var/log/audit.log'])],
    ['file-not-mounted', 'warning', '${DIR}', cluster(['audit-policy-file=${DIR}/a'])],
    [
      'file-not-mounted',
      'warning',
      '"/srv/a"',
      [
        cluster(['audit-policy-file=/srv/a']),
        { apiVersion: 'kubeadm.k8s.io/v1beta4', kind: 'InitConfiguration', patches: { directory: '/patches' } },
      ],
    ],
  ])('%s, as %s: %s', (rule, severity, fragment, input) => {
    const findings = findingsIn(input, rule);
    expect(findings).toMatchObject([{ severity }]);
    expect(`${findings[0].message} ${findings[0].fix}`).toContain(fragment);
  });
});

describe('finds nothing in', () => {
  test.each<[string, object]>([
    ['an empty configuration', { apiVersion: 'kubeadm.k8s.io/v1beta4', kind: 'ClusterConfiguration' }],
    ['the default chain in a file', chain('Node', 'RBAC')],
    [
      'a mounted file',
      cluster(['audit-policy-file=/etc/audit/a', 'audit-log-path=/etc/audit/log'], mounted('/etc/audit/')),
    ],
    [
      'a file among moved certificates',
      cluster(['oidc-ca-file=/var/lib/certs/a'], { certificatesDir: '/var/lib/certs' }),
    ],
    [
      '/etc/pki on 1.30',
      cluster([], {
        ...V1BETA3,
        apiServer: { extraArgs: { 'oidc-ca-file': '/etc/pki/a', 'cloud-provider': 'external' } },
      }),
    ],
    ['anonymous access on every path', anonymous({ enabled: true, conditions: [] })],
    ['repeats whose order means nothing', cluster(['feature-gates=B=true', 'feature-gates=A=true'])],
    ['an endpoint that a script fills in', cluster([], { controlPlaneEndpoint: '${ENDPOINT}:6443' })],
    ["another tool's ClusterConfiguration", { ...cluster(['--v=2']), apiVersion: 'example.com/v1' }],
  ])('%s', (_, input) => {
    const isUsualArgument = ({ rule, severity }) => rule === 'argument-not-judged' && severity === 'note';
    expect(findingsIn(input).filter((finding) => !isUsualArgument(finding))).toEqual([]);
  });

  test.each(['1.30.3', '1.31.4', '1.32.3', '1.34.3'])('the default KubeadmConfig of %s', (kubernetesVersion) => {
    expect(rulesIn(new KubeadmConfig({ kubernetesVersion }).files)).toEqual([]);
  });
});

describe('finds only that the chain differs in', () => {
  test.each<[string, object]>([
    [
      'a closed webhook that skips system users',
      chain('Node', webhook([NOT_SYSTEM], { timeout: '1s500ms', authorizedTTL: '0s' }), 'RBAC'),
    ],
    ['a closed webhook after RBAC', chain('Node', 'RBAC', webhook())],
    ['an open webhook after RBAC', cluster(['authorization-mode=Node,RBAC,Webhook', WEBHOOK_FLAG])],
  ])('%s', (_, input) => {
    expect(findingsIn(input).map(({ rule }) => rule)).toEqual(['authorizer-chain-differs']);
  });

  test('any KubeadmConfig with closed webhooks, Node and RBAC', () => {
    const closed = (name: string) =>
      Authorizer.webhook({ name, url: 'https://pam.example.com', failurePolicy: WebhookFailurePolicy.DENY });
    const links = [Authorizer.node(), Authorizer.rbac(), closed('a'), closed('b')];
    fc.assert(
      fc.property(
        fc.shuffledSubarray(links, { minLength: 4 }),
        fc.constantFrom('1.30.3', '1.34.3'),
        (authorization, kubernetesVersion) => {
          expect(rulesIn(new KubeadmConfig({ kubernetesVersion, authorization }).files)).toEqual([
            'authorizer-chain-differs',
          ]);
        },
      ),
      { numRuns: 20 },
    );
  });
});

test('a finding names the line of its argument, and a comment acknowledges it', () => {
  const text = `# acknowledged.cdk-kube-perimeter/authorizer-missing: no kubelets here\n${toYaml(cluster(['v=2', 'authorization-mode=RBAC']))}`;
  expect(findingsIn(text)).toMatchObject([{ rule: 'authorizer-missing', line: 9, acknowledged: 'no kubelets here' }]);
});

describe('the order of authorizers', () => {
  const named = toYaml(cluster([CONFIG_FLAG]));
  const only = (type: string) => toYaml(authorizationDocument(type));
  const ordersIn = (files: Record<string, string>) =>
    Object.fromEntries(
      check(readTexts(files)).model.authorizerChains.map(({ subject, authorizers }) => [
        subject.location.file,
        authorizers.value?.[0].type ?? 'unknown',
      ]),
    );

  test.each([
    [cluster(), [{ type: 'Node' }, { type: 'RBAC' }]],
    [
      cluster(['authorization-mode=Webhook,RBAC', WEBHOOK_FLAG]),
      [{ type: 'Webhook', failurePolicy: 'NoOpinion' }, { type: 'RBAC' }],
    ],
    [
      chain('Node', webhook(), 'RBAC'),
      [{ type: 'Node' }, { type: 'Webhook', name: 'pam', failurePolicy: 'Deny' }, { type: 'RBAC' }],
    ],
  ])('is read from either form (%#)', (input, authorizers) => {
    expect(checked(input).model.authorizerChains).toMatchObject([{ authorizers: { value: authorizers } }]);
  });

  test("comes from the nearest file of that name, never from another cluster's", () => {
    expect(
      ordersIn({
        'dev/kubeadm.yaml': named,
        'dev/files/authorization.yaml': only('Node'),
        'test/kubeadm.yaml': named,
        'test/authorization.yaml': only('RBAC'),
        'prod/kubeadm.yaml': named,
        'prod/old.yaml': only('ABAC'),
      }),
    ).toEqual({
      'dev/kubeadm.yaml': 'Node',
      'test/kubeadm.yaml': 'RBAC',
      'prod/kubeadm.yaml': 'unknown',
      'prod/old.yaml': 'ABAC',
    });
  });

  test('is unknown between two files that are equally near', () => {
    expect(
      ordersIn({ 'kubeadm.yaml': named, 'a/authorization.yaml': only('Node'), 'b/authorization.yaml': only('RBAC') })[
        'kubeadm.yaml'
      ],
    ).toBe('unknown');
  });
});

test('no value in any field crashes a rule', () => {
  const sample = JSON.stringify([
    cluster([CONFIG_FLAG, 'audit-log-path=/var/log/a'], {
      ...mounted('/var/log'),
      certificatesDir: '/a',
      etcd: { local: { dataDir: '/b' } },
    }),
    authorizationDocument('Node', webhook([NOT_SYSTEM]), 'RBAC'),
    anonymous({ enabled: true, conditions: [{ path: '/livez' }] })[1],
  ]);
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 55 }), fc.jsonValue({ maxDepth: 2 }), (target, replacement) => {
      let count = 0;
      const mutated = JSON.parse(sample, (_, value) => (count++ === target ? replacement : value));
      for (const { message, location } of check(readTexts({ 'input.json': JSON.stringify(mutated) })).findings) {
        expect(`${location.line}: ${message}`).not.toMatch(/undefined|\[object/);
      }
    }),
    { numRuns: 200 },
  );
});
