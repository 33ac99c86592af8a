import { CfnParameter, Duration, Stack } from 'aws-cdk-lib';
import fc from 'fast-check';
import { parseAllDocuments } from 'yaml';
import { Authorizer, WebhookAuthorizerOptions, WebhookFailurePolicy } from '../../src/kubeadm/config/authorizer';
import { KubeadmConfig } from '../../src/kubeadm/config/kubeadm-config';
import { HostPathType, KubeadmConfigProps } from '../../src/kubeadm/config/props';
import { expectRefusal } from '../support/refusal';

const AUTHORIZATION = '/etc/kubernetes/apiserver/authorization.yaml';
const AUTHENTICATION = '/etc/kubernetes/apiserver/authentication.yaml';

const stack = new Stack();
const token = new CfnParameter(stack, 'Value').valueAsString;
const [node, rbac] = [Authorizer.node(), Authorizer.rbac()];

const configWith = (props: Partial<KubeadmConfigProps> = {}) =>
  new KubeadmConfig({ kubernetesVersion: '1.34.3', ...props });
const webhook = (options: Partial<WebhookAuthorizerOptions> = {}) =>
  Authorizer.webhook({
    name: 'pam',
    url: 'https://pam.example.com/authorize',
    failurePolicy: WebhookFailurePolicy.DENY,
    ...options,
  });
const withWebhook = (options: Partial<WebhookAuthorizerOptions>) => ({ authorization: [node, webhook(options), rbac] });
const args = (...pairs: string[]) => ({
  extraArgs: pairs.map((pair) => ({ name: pair.split('=')[0], value: pair.slice(pair.indexOf('=') + 1) })),
});
const documents = (text: string) => parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS());
const read = (config: KubeadmConfig, path = config.configPath) => documents(config.files[path])[0];
const codesOf = (config: KubeadmConfig) => config.warnings.map((warning) => /:([\w-]+)\]/.exec(warning)![1]);

describe('files', () => {
  test('by default', () => {
    const config = configWith();
    expect(Object.keys(config.files)).toEqual(['/etc/kubernetes/kubeadm.yaml', AUTHENTICATION]);
    expect(read(config)).toEqual({
      apiVersion: 'kubeadm.k8s.io/v1beta4',
      kind: 'ClusterConfiguration',
      kubernetesVersion: 'v1.34.3',
      apiServer: {
        extraArgs: [
          { name: 'authorization-mode', value: 'Node,RBAC' },
          { name: 'authentication-config', value: AUTHENTICATION },
        ],
        extraVolumes: [
          {
            name: 'apiserver-88382d47',
            hostPath: '/etc/kubernetes/apiserver',
            mountPath: '/etc/kubernetes/apiserver',
            readOnly: true,
            pathType: 'Directory',
          },
        ],
      },
    });
    expect(read(config, AUTHENTICATION).anonymous).toEqual({
      enabled: true,
      conditions: ['/livez', '/readyz', '/healthz', '/api/v1/namespaces/kube-public/configmaps/cluster-info'].map(
        (path) => ({ path }),
      ),
    });
    expect(config).toMatchObject({ warnings: [], requiredFiles: [], webhookExemptions: [] });
  });

  test.each([
    ['1.30.0', 'v1beta3', 'v1beta1', undefined],
    ['v1.31.4', 'v1beta4', 'v1beta1', undefined],
    ['1.32.3', 'v1beta4', 'v1', 'v1beta1'],
    ['1.33.4', 'v1beta4', 'v1', 'v1beta1'],
    ['1.34.3', 'v1beta4', 'v1', 'v1'],
    ['1.37.0-rc.1', 'v1beta4', 'v1', 'v1'],
  ])('of %s are %s, with authorization %s and authentication %s', (kubernetesVersion, ...versions) => {
    const config = configWith({ kubernetesVersion, ...withWebhook({}) });
    const versionOf = (path: string) => config.files[path] && read(config, path).apiVersion.split('/')[1];
    expect([config.configPath, AUTHORIZATION, AUTHENTICATION].map(versionOf)).toEqual(versions);
    expect(Array.isArray(read(config).apiServer.extraArgs)).toBe(versions[0] === 'v1beta4');
  });

  test('carry the settings of etcd, the kubelet and kube-proxy', () => {
    const config = configWith({
      etcd: { imageTag: '3.5.16-0' },
      kubelet: { failSwapOn: false },
      kubeProxy: { mode: 'nftables' },
    });
    expect(documents(config.files[config.configPath])).toMatchObject([
      { etcd: { local: { imageTag: '3.5.16-0' } } },
      { kind: 'KubeletConfiguration', failSwapOn: false },
      { kind: 'KubeProxyConfiguration', mode: 'nftables' },
    ]);
  });

  test('keep a token in quotes, whatever it turns out to be', () => {
    const config = configWith({
      controlPlaneEndpoint: `${token}:6443`,
      ...withWebhook({ url: `https://${token}/authorize` }),
    });
    expect(config.files[config.configPath]).toContain(`controlPlaneEndpoint: "${token}:6443"`);
    expect(config.files['/etc/kubernetes/apiserver/webhook-pam.conf']).toContain(
      `server: "https://${token}/authorize"`,
    );
  });

  test('are completed by a cluster, from the props as they were given', () => {
    const subjectAlternativeNames = ['api.example.com'];
    const config = configWith({ subjectAlternativeNames, serviceSubnet: '172.20.0.0/16' });
    subjectAlternativeNames.push('late.example.com');
    const facts = {
      controlPlaneEndpoint: '@AT_BOOT@',
      subjectAlternativeNames: ['127.0.0.1'],
      podSubnet: '10.244.0.0/16',
      serviceSubnet: '10.96.0.0/12',
    };
    expect(documents(config._filesFor(facts)[config.configPath])[0]).toMatchObject({
      controlPlaneEndpoint: '@AT_BOOT@',
      apiServer: { certSANs: ['api.example.com', '127.0.0.1'] },
      networking: { podSubnet: '10.244.0.0/16', serviceSubnet: '172.20.0.0/16' },
    });
  });
});

describe('the chain', () => {
  test('is always the one given', () => {
    const links = [node, rbac, webhook({ name: 'z' }), webhook({ name: 'a' }), webhook({ name: 'm' })];
    fc.assert(
      fc.property(fc.shuffledSubarray(links, { minLength: 1 }), (authorization) => {
        const config = configWith({ authorization });
        const written = config.files[AUTHORIZATION]
          ? read(config, AUTHORIZATION).authorizers.map(({ name }: any) => name)
          : read(config).apiServer.extraArgs[0].value.toLowerCase().split(',');
        expect(written).toEqual(authorization.map(({ name }) => name));
      }),
    );
  });

  test("writes a webhook's settings and credentials", () => {
    const config = configWith(
      withWebhook({
        timeout: Duration.millis(1500),
        authorizedTtl: Duration.seconds(0),
        certificateAuthorityFile: '/etc/kubernetes/pki/pam.crt',
        tokenFile: '/srv/token',
      }),
    );
    const { webhook: fields } = read(config, AUTHORIZATION).authorizers[1];
    expect(fields).toMatchObject({
      failurePolicy: 'Deny',
      timeout: '1.5s',
      cacheAuthorizedRequests: false,
      unauthorizedTTL: '30s',
    });
    expect(read(config, fields.connectionInfo.kubeConfigFile)).toMatchObject({
      clusters: [
        {
          cluster: {
            server: 'https://pam.example.com/authorize',
            'certificate-authority': '/etc/kubernetes/pki/pam.crt',
          },
        },
      ],
      users: [{ user: { tokenFile: '/srv/token' } }],
    });
    expect(config.requiredFiles).toEqual(['/etc/kubernetes/pki/pam.crt', '/srv/token']);
  });

  test('lists every exemption that it writes, and administrators are not among them', () => {
    const config = configWith(withWebhook({ exemptUsers: ['alice'], exemptGroups: ['break-glass', 'system:nodes'] }));
    expect(config.webhookExemptions.map(({ subject }) => subject)).toEqual([
      'group system:masters',
      'anonymous requests for /livez, /readyz, /healthz',
      'anonymous requests for cluster-info',
      'user system:kube-controller-manager',
      'user system:kube-scheduler',
      'user kube-apiserver-kubelet-client',
      'group system:bootstrappers:kubeadm:default-node-token',
      'group system:serviceaccounts:kube-system',
      'group system:nodes',
      'user alice',
      'group break-glass',
    ]);
    expect(read(config, AUTHORIZATION).authorizers[1].webhook.matchConditions).toEqual(
      config.webhookExemptions.slice(1).map(({ matchCondition }) => ({ expression: matchCondition })),
    );
  });

  test.each([
    ['last', [node, rbac, webhook()], ['group system:masters']],
    ['ahead of Node only', [rbac, webhook(), node], ['group system:masters', 'group system:nodes']],
  ])('exempts from a webhook that comes %s only those whom a later authorizer allows', (_, authorization, subjects) => {
    expect(configWith({ authorization }).webhookExemptions.map(({ subject }) => subject)).toEqual(subjects);
  });
});

describe('extra arguments', () => {
  test('pass through as given, in order', () => {
    const argument = fc.record({
      name: fc.stringMatching(/^x-[a-d]{1,3}$/),
      value: fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('yes', '010', '1e3', '~')),
    });
    fc.assert(
      fc.property(fc.array(argument, { minLength: 1 }), (extraArgs) => {
        expect(read(configWith({ scheduler: { extraArgs } })).scheduler.extraArgs).toEqual(extraArgs);
      }),
    );
  });

  test('get a volume for each file that they name', () => {
    const config = configWith({
      apiServer: {
        ...args(
          'audit-policy-file=/etc/audit.yaml',
          'audit-log-path=/var/log/kubernetes/audit.log',
          'tls-sni-cert-key=/a/tls.crt,/b/tls.crt:x.example.com',
          'encryption-provider-config=/kms/config.yaml',
          'kubelet-certificate-authority=/etc/kubernetes/pki/ca.crt',
        ),
        extraVolumes: [{ name: 'kms', hostPath: '/opt/kms', mountPath: '/kms', pathType: HostPathType.DIRECTORY }],
      },
      scheduler: args('config=/etc/scheduler.yaml'),
      extraFiles: { '/etc/audit.yaml': 'kind: Policy' },
    });
    const { apiServer, scheduler } = read(config);
    expect(
      apiServer.extraVolumes.map(({ mountPath, pathType, readOnly }: any) => [mountPath, pathType, readOnly]),
    ).toEqual([
      ['/kms', 'Directory', true],
      ['/var/log/kubernetes', 'DirectoryOrCreate', false],
      ['/etc/kubernetes/apiserver', 'Directory', true],
      ['/etc/audit.yaml', 'File', true],
      ['/a/tls.crt', 'File', true],
      ['/b/tls.crt', 'File', true],
    ]);
    expect(new Set(apiServer.extraVolumes.map(({ name }: any) => name)).size).toBe(6);
    expect(scheduler.extraVolumes).toMatchObject([{ hostPath: '/etc/scheduler.yaml' }]);
    expect(config.requiredFiles).toEqual(['/a/tls.crt', '/b/tls.crt', '/opt/kms/config.yaml', '/etc/scheduler.yaml']);
  });
});

test.each<[string, Partial<KubeadmConfigProps>, string[]]>([
  ['RBAC, Node', { authorization: [rbac, node] }, ['authorizer-chain-differs']],
  ['a closed webhook', withWebhook({}), ['authorizer-chain-differs']],
  ['no Node', { authorization: [rbac] }, ['authorizer-missing']],
  ['no RBAC', { authorization: [node, webhook()] }, ['authorizer-missing', 'webhook-blocks-probes']],
  [
    'an open webhook',
    withWebhook({ failurePolicy: WebhookFailurePolicy.NO_OPINION }),
    ['authorizer-chain-differs', 'webhook-fails-open'],
  ],
  [
    'an open webhook that comes last',
    { authorization: [node, rbac, webhook({ failurePolicy: WebhookFailurePolicy.NO_OPINION })] },
    ['authorizer-chain-differs'],
  ],
  [
    'a Service name',
    withWebhook({ url: 'https://pam.security.svc:8443' }),
    ['authorizer-chain-differs', 'webhook-in-cluster'],
  ],
  [
    'an unguarded condition',
    withWebhook({ matchConditions: ['request.resourceAttributes.verb != "get"'] }),
    ['authorizer-chain-differs', 'webhook-condition-unguarded'],
  ],
  [
    'a guard in another condition',
    withWebhook({ matchConditions: ['has(request.resourceAttributes)', 'request.resourceAttributes.verb != "get"'] }),
    ['authorizer-chain-differs'],
  ],
  ['1.31', { kubernetesVersion: '1.31.4' }, ['anonymous-access-unlimited']],
  ['fewer controllers', { controllerManager: args('controllers=*,-ttl,-tokencleaner') }, ['argument-replaces-default']],
  [
    'another verifying key',
    { apiServer: args('service-account-key-file=/srv/old.pub') },
    ['argument-replaces-default'],
  ],
  [
    'one more verifying key',
    { apiServer: args('service-account-key-file=/srv/old.pub', 'service-account-key-file=/etc/kubernetes/pki/sa.pub') },
    [],
  ],
  [
    'issuers out of order',
    { apiServer: args('service-account-issuer=https://z', 'service-account-issuer=https://a') },
    ['argument-reordered'],
  ],
  ['issuers in order', { apiServer: args('service-account-issuer=https://a', 'service-account-issuer=https://z') }, []],
  [
    'an issuer that is a token',
    { apiServer: args(`service-account-issuer=${token}`, 'service-account-issuer=https://z') },
    ['argument-reordered'],
  ],
  ['NodeRestriction kept', { apiServer: args('enable-admission-plugins=AlwaysPullImages,NodeRestriction') }, []],
  [
    'NodeRestriction turned off',
    { apiServer: args('enable-admission-plugins=AlwaysPullImages', 'disable-admission-plugins=NodeRestriction') },
    [],
  ],
  ['a log on standard output', { apiServer: args('audit-log-path=-') }, []],
  ['dual stack', { podSubnet: '10.244.0.0/16,fd00:1::/56', serviceSubnet: '10.96.0.0/16,fd00:2::/112' }, []],
])('the warnings for %s', (_, props, codes) => {
  expect(codesOf(configWith(props))).toEqual(codes);
});

test.each<[string, string, () => Partial<KubeadmConfigProps>]>([
  ['kubernetes-version', '"1.34"', () => ({ kubernetesVersion: '1.34' })],
  ['kubernetes-version', '"stable-1"', () => ({ kubernetesVersion: 'stable-1' })],
  ['kubernetes-version', '"1.29.9"', () => ({ kubernetesVersion: '1.29.9' })],
  ['token-not-allowed', 'kubernetesVersion', () => ({ kubernetesVersion: token })],
  ['token-not-allowed', 'exemptUsers', () => withWebhook({ exemptUsers: [token] })],
  ['token-not-allowed', 'matchConditions', () => withWebhook({ matchConditions: [`request.user != '${token}'`] })],
  [
    'token-not-allowed',
    'timeout',
    () =>
      withWebhook({ timeout: Duration.seconds(new CfnParameter(stack, 'Seconds', { type: 'Number' }).valueAsNumber) }),
  ],
  ['token-not-allowed', 'audit-policy-file', () => ({ apiServer: args(`audit-policy-file=${token}`) })],
  ['authorizer-chain-rejected', 'empty', () => ({ authorization: [] })],
  [
    'authorizer-chain-rejected',
    'authorization[2]: Node is in the chain more than once',
    () => ({ authorization: [node, rbac, node] }),
  ],
  ['authorizer-chain-rejected', 'named "pam"', () => ({ authorization: [webhook(), webhook()] })],
  ['authorizer-chain-rejected', 'named "rbac"', () => withWebhook({ name: 'rbac' })],
  ['authorizer-chain-rejected', '"../PAM"', () => withWebhook({ name: '../PAM' })],
  ['authorizer-chain-rejected', 'failurePolicy is missing', () => withWebhook({ failurePolicy: undefined })],
  ['authorizer-chain-rejected', 'repeated', () => withWebhook({ matchConditions: ['true', 'true'] })],
  ['authorizer-chain-rejected', 'expression is " "', () => withWebhook({ matchConditions: [' '] })],
  [
    'authorizer-chain-rejected',
    '65 match conditions',
    () => withWebhook({ exemptUsers: Array.from({ length: 57 }, (_, index) => `u${index}`) }),
  ],
  ['authorizer-chain-rejected', '"Node"', () => ({ authorization: ['Node' as any] })],
  ['out-of-range', 'timeout is 31000', () => withWebhook({ timeout: Duration.seconds(31) })],
  ['out-of-range', 'timeout is 0', () => withWebhook({ timeout: Duration.seconds(0) })],
  ['webhook-invalid', '"pam.example.com"', () => withWebhook({ url: 'pam.example.com' })],
  ['webhook-invalid', 'plain HTTP', () => withWebhook({ url: 'http://pam.example.com' })],
  ['webhook-invalid', 'plain HTTP', () => withWebhook({ url: `http://${token}` })],
  ['webhook-invalid', 'tokenFile', () => withWebhook({ url: 'http://[::1]:8080', tokenFile: '/srv/token' })],
  ['webhook-invalid', 'clientKeyFile', () => withWebhook({ clientCertificateFile: '/srv/tls.crt' })],
  ['webhook-invalid', 'matches nobody', () => withWebhook({ exemptUsers: [''] })],
  ['webhook-invalid', 'system:authenticated', () => withWebhook({ exemptGroups: ['system:authenticated'] })],
  ['webhook-invalid', 'exemptUsers is "alice"', () => withWebhook({ exemptUsers: 'alice' as any })],
  ['kubeadm-secret-in-config', 'password', () => withWebhook({ url: 'https://me:secret@pam.example.com' })],
  ['kubeadm-secret-in-config', '"/srv/key"', () => ({ extraFiles: { '/srv/key': '-----BEGIN EC PRIVATE KEY-----' } })],
  [
    'kubeadm-needs-newer-version',
    'TTL of zero',
    () => ({ kubernetesVersion: '1.33.4', ...withWebhook({ authorizedTtl: Duration.seconds(0) }) }),
  ],
  [
    'kubeadm-needs-newer-version',
    'additionalAnonymousPaths',
    () => ({ kubernetesVersion: '1.31.4', additionalAnonymousPaths: ['/version'] }),
  ],
  ['argument-owned', 'use authorization', () => ({ apiServer: args('authorization-mode=Node,Webhook,RBAC') })],
  ['argument-owned', 'use authorization', () => ({ apiServer: args('authorization_mode=AlwaysAllow') })],
  ['argument-owned', 'use authorization', () => ({ apiServer: args('authorization-webhook-version=v1') })],
  ['argument-owned', 'jwtAuthenticators', () => ({ apiServer: args('oidc-client-id=kubernetes') })],
  ['argument-owned', 'anonymous-auth', () => ({ apiServer: args('anonymous-auth=false') })],
  ['argument-owned', 'podSubnet', () => ({ controllerManager: args('cluster-cidr=10.0.0.0/8') })],
  ['argument-invalid', '"--v"', () => ({ scheduler: args('--v=2') })],
  ['argument-invalid', 'cloud-provider', () => ({ apiServer: args('cloud-provider=external') })],
  ['argument-invalid', '"value":2', () => ({ scheduler: { extraArgs: [{ name: 'v', value: 2 as any }] } })],
  ['argument-invalid', '{"v":"2"}', () => ({ scheduler: { extraArgs: { v: '2' } as any } })],
  ['argument-repeated', 'keeps one value', () => ({ kubernetesVersion: '1.30.3', scheduler: args('v=1', 'v=2') })],
  [
    'argument-drops-default',
    'NodeRestriction',
    () => ({ apiServer: args('enable-admission-plugins=AlwaysPullImages') }),
  ],
  ['file-not-mounted', 'into etcd', () => ({ etcd: args('trusted-ca-file=/srv/ca.crt') })],
  ['file-not-mounted', 'read-only', () => ({ apiServer: args('audit-log-path=/etc/kubernetes/pki/audit.log') })],
  ['file-not-mounted', 'folder of its own', () => ({ apiServer: args('audit-log-path=/etc/audit.log') })],
  ['file-not-mounted', 'folder of its own', () => ({ apiServer: args('audit-log-path=/etc/kubernetes/audit.log') })],
  [
    'file-not-mounted',
    'hides',
    () => ({ apiServer: { extraVolumes: [{ name: 'a', hostPath: '/srv', mountPath: '/etc/kubernetes/apiserver' }] } }),
  ],
  ['kubeadm-invalid-value', '"policy.yaml"', () => ({ apiServer: args('audit-policy-file=policy.yaml') })],
  [
    'kubeadm-invalid-value',
    '"k8s-certs"',
    () => ({ apiServer: { extraVolumes: [{ name: 'k8s-certs', hostPath: '/srv' }] } }),
  ],
  [
    'kubeadm-invalid-value',
    'already mounted',
    () => ({ apiServer: { extraVolumes: [{ name: 'a', hostPath: '/etc/kubernetes/pki' }] } }),
  ],
  ['kubeadm-invalid-value', '"/srv/../etc"', () => ({ extraFiles: { '/srv/../etc': '' } })],
  ['kubeadm-invalid-value', 'also written', () => ({ extraFiles: { [AUTHENTICATION]: '' } })],
  ['kubeadm-invalid-value', '"API.example.com"', () => ({ controlPlaneEndpoint: 'API.example.com' })],
  ['kubeadm-invalid-value', '"https://api.example.com"', () => ({ controlPlaneEndpoint: 'https://api.example.com' })],
  ['kubeadm-invalid-value', '"api.example.com:6443"', () => ({ subjectAlternativeNames: ['api.example.com:6443'] })],
  ['kubeadm-invalid-value', 'a list', () => ({ subjectAlternativeNames: 'api' as any })],
  ['kubeadm-invalid-value', '"/openid/*"', () => ({ additionalAnonymousPaths: ['/openid/*'] })],
  ['kubeadm-invalid-value', 'outside the Service subnet', () => ({ podSubnet: '10.0.0.0/8' })],
  ['kubeadm-invalid-value', 'node-cidr-mask-size', () => ({ podSubnet: '10.244.0.0/25' })],
  ['kubeadm-invalid-value', '/12 to /28', () => ({ serviceSubnet: '10.0.0.0/8' })],
  ['kubeadm-invalid-value', 'one of IPv4', () => ({ podSubnet: '10.1.0.0/16,10.2.0.0/16' })],
  ['kubeadm-invalid-value', '"etcd:3.5"', () => ({ etcd: { imageTag: 'etcd:3.5' } })],
  ['kubeadm-invalid-value', '"kind"', () => ({ kubelet: { kind: 'Other' } })],
  ['kubeadm-invalid-value', 'a map', () => ({ kubelet: 'maxPods: 50' as any })],
  ['host-bits-set', 'podSubnet', () => ({ podSubnet: '10.244.0.1/16' })],
])('refuses with %s: %s', (code, fragment, props) => {
  expectRefusal(() => configWith(props()), code, fragment);
});
