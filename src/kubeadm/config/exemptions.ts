import { WebhookAuthorizerOptions, WebhookExemption } from './authorizer';
import { ANONYMOUS_USER, CLUSTER_INFO, HEALTH_PATHS } from '../../core/kubeadm/anonymous';

type Exemption = Omit<WebhookExemption, 'webhook'>;

/** A CEL string literal. JSON's escapes are all valid in CEL, and single quotes keep the YAML readable. */
function literal(text: string): string {
  return /^[\w:/.@ -]*$/.test(text) ? `'${text}'` : JSON.stringify(text);
}

function user(name: string, reason: string): Exemption {
  return { subject: `user ${name}`, reason, matchCondition: `request.user != ${literal(name)}` };
}

function group(name: string, reason: string): Exemption {
  return { subject: `group ${name}`, reason, matchCondition: `!(${literal(name)} in request.groups)` };
}

function anonymous(what: string, reason: string, attributes: string, tests: string[]): Exemption {
  const all = [
    `request.user == ${literal(ANONYMOUS_USER)}`,
    `has(request.${attributes})`,
    ...tests.map((test) => `request.${attributes}.${test}`),
  ];
  return { subject: `anonymous requests for ${what}`, reason, matchCondition: `!(${all.join(' && ')})` };
}

const MASTERS: Exemption = {
  subject: 'group system:masters',
  reason: 'The API server allows it before it asks any authorizer. super-admin.conf is in it.',
};
const NODES = group('system:nodes', 'Kubelets report their nodes and run pods.');

/** Whom RBAC must be able to allow while a webhook is down. Administrators are not among them. */
const ALLOWED_BY_RBAC = [
  anonymous(
    HEALTH_PATHS.join(', '),
    'The kubelet restarts an API server that fails its probes.',
    'nonResourceAttributes',
    [`path in [${HEALTH_PATHS.map(literal).join(', ')}]`],
  ),
  anonymous(CLUSTER_INFO.name, 'A joining node discovers the cluster from it.', 'resourceAttributes', [
    "verb == 'get'",
    ...Object.entries(CLUSTER_INFO).map(([field, value]) => `${field} == ${literal(value)}`),
  ]),
  user('system:kube-controller-manager', 'It is the controller manager.'),
  user('system:kube-scheduler', 'It is the scheduler.'),
  user('kube-apiserver-kubelet-client', 'The API server calls kubelets under this name, for logs and exec.'),
  group('system:bootstrappers:kubeadm:default-node-token', 'A joining node asks for its certificate.'),
  group('system:serviceaccounts:kube-system', 'Each built-in controller, kube-proxy and CoreDNS has an account there.'),
];

/**
 * Who skips a webhook. The cluster's own components skip it only if an authorizer later in the chain can allow them.
 * Otherwise the webhook is the last that could allow their requests, and skipping it would deny them.
 */
export function exemptionsOf(webhook: WebhookAuthorizerOptions, laterModes: readonly string[]): WebhookExemption[] {
  const isRbacLater = laterModes.includes('RBAC');
  const all = [
    MASTERS,
    ...(isRbacLater ? ALLOWED_BY_RBAC : []),
    ...(isRbacLater || laterModes.includes('Node') ? [NODES] : []),
    ...(webhook.exemptUsers ?? []).map((name) => user(name, 'Named in exemptUsers.')),
    ...(webhook.exemptGroups ?? []).map((name) => group(name, 'Named in exemptGroups.')),
  ];
  const firstOfEach = new Map<string, Exemption>();
  for (const exemption of all) if (!firstOfEach.has(exemption.subject)) firstOfEach.set(exemption.subject, exemption);
  return [...firstOfEach.values()].map((exemption) => ({ webhook: webhook.name, ...exemption }));
}
