import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Duration } from 'aws-cdk-lib';
import { ApiServer } from './support/api-server';
import { loopbackCertificate } from './support/certificate';
import { Daemon, eventually } from './support/netns';
import {
  Authorizer,
  SubjectAccessReviewVersion,
  WebhookAuthorizerOptions,
  WebhookFailurePolicy,
} from '../../src/kubeadm/config/authorizer';
import { KubeadmConfig } from '../../src/kubeadm/config/kubeadm-config';

const PORT = 9443;
const DENIAL = 'no open access request';
const ODD_USER = 'o\'brien" || true || "\\ é\n';

// One self-signed pair is the webhook's certificate, the API server's, and the CA of both.
const pki = loopbackCertificate();
const files = {
  '/srv/pam/tls.crt': readFileSync(join(pki, 'tls.crt'), 'utf8'),
  '/srv/pam/tls.key': readFileSync(join(pki, 'tls.key'), 'utf8'),
  '/srv/pam/token': 'sesame',
};

function webhook(options: Partial<WebhookAuthorizerOptions> = {}) {
  return Authorizer.webhook({
    name: 'pam',
    url: `https://127.0.0.1:${PORT}/authorize`,
    failurePolicy: WebhookFailurePolicy.DENY,
    certificateAuthorityFile: '/srv/pam/tls.crt',
    clientCertificateFile: '/srv/pam/tls.crt',
    clientKeyFile: '/srv/pam/tls.key',
    tokenFile: '/srv/pam/token',
    authorizedTtl: Duration.millis(1),
    unauthorizedTtl: Duration.millis(1),
    ...options,
  });
}

let server: ApiServer;
let pam: Daemon;

function withServer(config: KubeadmConfig) {
  beforeAll(async () => {
    server = await ApiServer.start({ config, files });
  });
  afterAll(() => server?.stop());
}

function withWebhookUp() {
  beforeAll(async () => {
    pam = server.network.start([process.execPath, join(__dirname, 'support', 'webhook.js'), String(PORT), pki]);
    await eventually(() => expect(pam.output).toContain('listening'));
  });
  afterAll(() => pam?.stop());
}

const asAdministrator = (resource = 'secrets') =>
  server.kubectl(['get', '--raw', `/api/v1/${resource}`], { kubeconfig: 'admin.conf' });

/** Asks the server's whole chain whether a user may read its version, which RBAC lets every user do. */
function isAllowed(user: string, group = 'staff') {
  const spec = {
    user,
    groups: [group, 'system:authenticated'],
    nonResourceAttributes: { path: '/version', verb: 'get' },
  };
  const review = JSON.stringify({ apiVersion: 'authorization.k8s.io/v1', kind: 'SubjectAccessReview', spec });
  return JSON.parse(
    server.mustKubectl(['create', '--raw', '/apis/authorization.k8s.io/v1/subjectaccessreviews', '-f', '-'], review),
  ).status.allowed;
}

describe.each(['1.30.3', '1.34.3'])('a closed webhook ahead of RBAC, on %s', (kubernetesVersion) => {
  withServer(
    new KubeadmConfig({
      kubernetesVersion,
      authorization: [
        Authorizer.node(),
        webhook({
          exemptUsers: [ODD_USER],
          exemptGroups: ['break-glass'],
          matchConditions: ['!(has(request.resourceAttributes) && request.resourceAttributes.resource == "events")'],
        }),
        Authorizer.rbac(),
      ],
    }),
  );

  describe('while it is up', () => {
    withWebhookUp();

    test('denies an administrator, asked with the client certificate and token', async () => {
      expect(asAdministrator()).toMatchObject({ status: 1, stderr: expect.stringContaining(DENIAL) });
      await eventually(() =>
        expect(pam.output).toContain('review of kubernetes-admin in authorization.k8s.io/v1 with Bearer sesame'),
      );
    });

    test('is not asked where a match condition is false', () => {
      expect(asAdministrator('events').status).toBe(0);
    });

    test('cannot restrict super-admin.conf', () => {
      expect(server.kubectl(['get', '--raw', '/api/v1/secrets']).status).toBe(0);
    });
  });

  describe('while it is down', () => {
    test('users are denied', () => {
      expect(asAdministrator()).toMatchObject({ status: 1, stderr: expect.stringMatching(/InternalError|Forbidden/) });
      expect(isAllowed('system:serviceaccount:default:app', 'system:serviceaccounts:default')).toBe(false);
    });

    test.each(['/readyz', '/livez', '/healthz'])('%s is still 200', (path) => {
      expect(server.anonymousStatus(path)).toBe(200);
    });

    test.each(['controller-manager.conf', 'scheduler.conf'])('%s still works', (kubeconfig) => {
      expect(server.kubectl(['get', '--raw', '/api/v1/pods'], { kubeconfig })).toMatchObject({ status: 0 });
    });

    test.each([
      ['system:node:a', 'system:nodes'],
      ['system:serviceaccount:kube-system:node-controller', 'system:serviceaccounts:kube-system'],
      ['system:bootstrap:abcdef', 'system:bootstrappers:kubeadm:default-node-token'],
      ['kube-apiserver-kubelet-client', undefined],
      ['alice', 'break-glass'],
      [ODD_USER, undefined],
    ])('%j in group %s is exempt', (user, group) => {
      expect(isAllowed(user, group)).toBe(true);
    });

    test('a joining node can read cluster-info', async () => {
      const create = (...args: string[]) => server.mustKubectl(['--namespace', 'kube-public', 'create', ...args]);
      create('configmap', 'cluster-info');
      create('role', 'read', '--verb', 'get', '--resource', 'configmaps');
      create('rolebinding', 'read', '--role', 'read', '--user', 'system:anonymous');
      await eventually(() =>
        expect(server.anonymousStatus('/api/v1/namespaces/kube-public/configmaps/cluster-info')).toBe(200),
      );
    });
  });
});

describe('a closed webhook behind RBAC, with an audit log', () => {
  withServer(
    new KubeadmConfig({
      kubernetesVersion: '1.34.3',
      authorization: [
        Authorizer.node(),
        Authorizer.rbac(),
        webhook({ authorizedTtl: Duration.seconds(0), unauthorizedTtl: Duration.seconds(0) }),
      ],
      apiServer: {
        extraArgs: [
          { name: 'audit-policy-file', value: '/etc/audit/policy.yaml' },
          { name: 'audit-log-path', value: '/var/log/kubernetes/audit.log' },
        ],
      },
      extraFiles: {
        '/etc/audit/policy.yaml':
          'apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{ level: Metadata, users: [kubernetes-admin] }]\n',
      },
    }),
  );
  withWebhookUp();

  test('does not deny an administrator, though it denies what RBAC leaves open', () => {
    expect(asAdministrator().status).toBe(0);
    expect(server.kubectl(['get', '--raw', '/api/v1/secrets'], { kubeconfig: 'scheduler.conf' }).stderr).toContain(
      DENIAL,
    );
  });

  test('the server reads its policy and writes its log on the machine', async () => {
    asAdministrator();
    await eventually(() =>
      expect(readFileSync(server.path('/var/log/kubernetes/audit.log'), 'utf8')).toContain(
        '"username":"kubernetes-admin"',
      ),
    );
  });

  test.each(['/version', '/api', '/readyz/etcd'])('an anonymous request for %s is unauthorized', (path) => {
    expect(server.anonymousStatus(path)).toBe(401);
  });
});

describe('two open webhooks ahead of RBAC and an identity provider, on 1.32', () => {
  const failurePolicy = WebhookFailurePolicy.NO_OPINION;
  withServer(
    new KubeadmConfig({
      kubernetesVersion: '1.32.3',
      authorization: [
        Authorizer.node(),
        Authorizer.webhook({ name: 'absent', url: 'http://127.0.0.1:9', failurePolicy }),
        webhook({ failurePolicy, subjectAccessReviewVersion: SubjectAccessReviewVersion.V1BETA1 }),
        Authorizer.rbac(),
      ],
      additionalAnonymousPaths: ['/version'],
      jwtAuthenticators: [
        {
          issuer: { url: 'https://127.0.0.1:9', audiences: ['kubernetes'] },
          claimMappings: { username: { claim: 'sub', prefix: 'id:' } },
        },
      ],
    }),
  );

  test('while both are down, RBAC decides', () => {
    expect(asAdministrator().status).toBe(0);
  });

  test('an added path is open to anonymous requests, and others are not', () => {
    expect(['/version', '/api'].map((path) => server.anonymousStatus(path))).toEqual([200, 401]);
  });

  describe('while the second is up', () => {
    withWebhookUp();

    test('it denies an administrator, asked in its own version', async () => {
      expect(asAdministrator().stderr).toContain(DENIAL);
      await eventually(() => expect(pam.output).toContain('authorization.k8s.io/v1beta1'));
    });
  });
});
