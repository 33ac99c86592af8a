import { Duration } from 'aws-cdk-lib';
import { API_SERVER_FOLDER, ApiServerPart } from './api-server-part';
import {
  Authorizer,
  SubjectAccessReviewVersion,
  WebhookAuthorizerOptions,
  WebhookExemption,
  WebhookFailurePolicy,
} from './authorizer';
import { exemptionsOf } from './exemptions';
import { refuseAny, warningOf } from './refuse';
import { CREDENTIAL_FILES, readUrl } from './webhook-options';
import { PerimeterError, Warning } from '../../core/errors';
import { authorizationConfigFaults } from '../../core/kubeadm/authorization-config';
import { CONFIG_FLAG, MODE_FLAG } from '../../core/kubeadm/authorization-flags';
import { chainDifference, missingAuthorizers } from '../../core/kubeadm/chain';
import { unguardedCondition } from '../../core/kubeadm/conditions';
import { Mapping } from '../../core/kubeadm/fault';
import { NamedFile } from '../../core/kubeadm/mounts';
import { API_SERVER_CONFIG_GROUP, SINCE } from '../../core/kubeadm/versions';
import { quote } from '../../core/text';

const WHERE = 'KubeadmConfig authorization';
const CONFIG_PATH = `${API_SERVER_FOLDER}/authorization.yaml`;

export interface Authorization extends ApiServerPart {
  readonly exemptions: WebhookExemption[];
}

/** A copy of the user's chain, or kubeadm's default. */
export function chainOf(given: readonly Authorizer[] = [Authorizer.node(), Authorizer.rbac()]): Authorizer[] {
  if (Array.isArray(given) && given.every((link) => typeof link?.mode === 'string')) return [...given];
  throw new PerimeterError('authorizer-chain-rejected', {
    where: WHERE,
    problem: `The chain is ${quote(given)}.`,
    fix: 'Give a list made with Authorizer.node(), Authorizer.rbac() and Authorizer.webhook().',
  });
}

/** The chain as the API server takes it: one flag, or with webhooks a file, since only that form can fail closed. */
export function authorizationOf(chain: readonly Authorizer[], minor: number): Authorization {
  const modes = chain.map(({ mode }) => mode);
  const webhooks = chain.flatMap(({ _webhook }) => _webhook ?? []);
  const exemptions = chain.map(({ _webhook }, index) =>
    _webhook ? exemptionsOf(_webhook, modes.slice(index + 1)) : [],
  );
  const config = {
    apiVersion: `${API_SERVER_CONFIG_GROUP}/${minor >= SINCE.authorizationConfigV1 ? 'v1' : 'v1beta1'}`,
    kind: 'AuthorizationConfiguration',
    authorizers: chain.map(({ mode, name, _webhook }, index) => ({
      type: mode,
      name,
      webhook: _webhook && webhookFields(_webhook, exemptions[index], minor),
    })),
  };
  for (const fault of authorizationConfigFaults(config, minor)) {
    // The path of an authorizer's fault starts with ['authorizers', index].
    const index = fault.path?.[1];
    refuseAny('authorizer-chain-rejected', index === undefined ? WHERE : `${WHERE}[${index}]`, [fault]);
  }

  const hasWebhooks = webhooks.length > 0;
  return {
    args: [hasWebhooks ? { name: CONFIG_FLAG, value: CONFIG_PATH } : { name: MODE_FLAG, value: modes.join() }],
    documents: hasWebhooks
      ? Object.fromEntries([
          [CONFIG_PATH, config],
          ...webhooks.map((webhook) => [kubeconfigPath(webhook), kubeconfigOf(webhook)]),
        ])
      : {},
    namedFiles: webhooks.flatMap(credentialFiles),
    warnings: [...chainWarnings(chain)],
    exemptions: exemptions.flat(),
  };
}

function credentialFiles(webhook: WebhookAuthorizerOptions): NamedFile[] {
  return CREDENTIAL_FILES.flatMap((namedBy) => {
    const path = webhook[namedBy];
    return path === undefined ? [] : [{ path, namedBy, isWritten: false }];
  });
}

function kubeconfigPath({ name }: WebhookAuthorizerOptions): string {
  return `${API_SERVER_FOLDER}/webhook-${name}.conf`;
}

function webhookFields(
  webhook: WebhookAuthorizerOptions,
  exemptions: readonly WebhookExemption[],
  minor: number,
): Mapping {
  const expressions = [
    ...exemptions.flatMap(({ matchCondition }) => matchCondition ?? []),
    ...(webhook.matchConditions ?? []),
  ];
  // The API server reads a TTL of zero as its default TTL, so turning the cache off needs a separate field.
  const cache = (ttlField: string, switchField: string, ttl: Duration): Mapping => {
    if (ttl.toMilliseconds() > 0) return { [ttlField]: durationText(ttl) };
    if (minor >= SINCE.webhookCacheSwitches) return { [switchField]: false };
    throw new PerimeterError('kubeadm-needs-newer-version', {
      where: WHERE,
      problem: `Webhook ${quote(webhook.name)} has a TTL of zero, but 1.${minor} cannot turn the cache off and would use its default.`,
      fix: `Use Duration.millis(1), or Kubernetes 1.${SINCE.webhookCacheSwitches}.`,
    });
  };
  return {
    failurePolicy: webhook.failurePolicy,
    timeout: durationText(webhook.timeout ?? Duration.seconds(3)),
    ...cache('authorizedTTL', 'cacheAuthorizedRequests', webhook.authorizedTtl ?? Duration.minutes(5)),
    ...cache('unauthorizedTTL', 'cacheUnauthorizedRequests', webhook.unauthorizedTtl ?? Duration.seconds(30)),
    subjectAccessReviewVersion: webhook.subjectAccessReviewVersion ?? SubjectAccessReviewVersion.V1,
    connectionInfo: { type: 'KubeConfigFile', kubeConfigFile: kubeconfigPath(webhook) },
    matchConditionSubjectAccessReviewVersion: 'v1',
    matchConditions: expressions.map((expression) => ({ expression })),
  };
}

function durationText(duration: Duration): string {
  return `${duration.toMilliseconds() / 1000}s`;
}

function kubeconfigOf(webhook: WebhookAuthorizerOptions): Mapping {
  const user = {
    'client-certificate': webhook.clientCertificateFile,
    'client-key': webhook.clientKeyFile,
    tokenFile: webhook.tokenFile,
  };
  return {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [
      { name: 'webhook', cluster: { server: webhook.url, 'certificate-authority': webhook.certificateAuthorityFile } },
    ],
    users: [{ name: 'api-server', user }],
    contexts: [{ name: 'webhook', context: { cluster: 'webhook', user: 'api-server' } }],
    'current-context': 'webhook',
  };
}

function* chainWarnings(chain: readonly Authorizer[]): Iterable<Warning> {
  const modes = chain.map(({ mode }) => mode);
  const missing = missingAuthorizers(modes);
  const difference = chainDifference(modes);
  if (missing) yield warningOf('authorizer-missing', missing);
  if (difference) yield warningOf('authorizer-chain-differs', difference);

  for (const [index, { _webhook: webhook }] of chain.entries()) {
    if (!webhook) continue;
    const title = `Webhook ${quote(webhook.name)}`;
    const isRbacLater = modes.includes('RBAC', index);
    if (webhook.failurePolicy === WebhookFailurePolicy.NO_OPINION && isRbacLater) {
      yield {
        code: 'webhook-fails-open',
        message: `${title} fails open: while it is down, RBAC allows what the webhook would deny. To refuse instead, use WebhookFailurePolicy.DENY.`,
      };
    }
    if (!modes.includes('RBAC') && index === modes.indexOf('Webhook')) {
      yield {
        code: 'webhook-blocks-probes',
        message: `Without RBAC only a webhook can allow the API server's probes, so an outage of ${quote(webhook.name)} may restart the server. Add Authorizer.rbac().`,
      };
    }
    if (/\.svc(\.cluster\.local)?\.?$/.test(readUrl(webhook.url)?.hostname ?? '')) {
      yield {
        code: 'webhook-in-cluster',
        message: `${title} is at ${quote(webhook.url)}, but the API server uses its machine's DNS, not the cluster's. Use a name or address that the machine can reach.`,
      };
    }
    const unguarded = unguardedCondition(webhook.matchConditions ?? []);
    if (unguarded) yield warningOf('webhook-condition-unguarded', unguarded);
  }
}
