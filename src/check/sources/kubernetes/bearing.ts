// What each kind of object has to do with endpoints. A kind that is neither adapted nor listed here is not read.
import { mayHoldAwsAuth } from './aws-auth';
import { toolFor } from './other-tools';
import { KUBEADM_GROUP } from '../../../core/kubeadm/versions';
import { Bearing } from '../source';

/** API groups of which no object makes a load balancer or decides who reaches one, apart from the kinds that are adapted. */
const HARMLESS_GROUPS = new Set([
  '',
  'apps',
  'autoscaling',
  'batch',
  'extensions',
  'policy',
  ...`admissionregistration apiextensions apiregistration audit autoscaling certificates coordination discovery events
    flowcontrol.apiserver networking node rbac.authorization resource scheduling snapshot.storage storage`
    .split(/\s+/)
    .map((name) => `${name}.k8s.io`),
  // Components' configuration files. The kubeadm source judges those that bear on access.
  KUBEADM_GROUP,
  ...['apiserver', 'kubelet', 'kubeproxy', 'kubescheduler'].map((name) => `${name}.config.k8s.io`),
  // Common add-ons
  'bitnami.com',
  'cert-manager.io',
  'external-secrets.io',
  'image.toolkit.fluxcd.io',
  'karpenter.sh',
  'keda.sh',
  'monitoring.coreos.com',
  'notification.toolkit.fluxcd.io',
  'secrets-store.csi.x-k8s.io',
  'velero.io',
]);

/** The kinds that make an endpoint or decide who reaches it, apart from a Service, whose type decides that. */
const ENDPOINT_KIND =
  /^(Ingress(Class(Params)?)?|Gateway(Class)?|LoadBalancerConfiguration|TargetGroupBinding|GlobalAccelerator)(List)?$/;

// Fields with a word or a placeholder as their value. In a schema, they have a mapping instead.
const API_VERSION_FIELD = /\bapiVersion["']?:\s*["']?(?:(?:([\w.-]+)\/)?v\d|\{[{%]|[$<])/g;
const KIND_FIELD = /\bkind["']?:\s*["']?([A-Z][\w\\]*|\{[{%]|[$<*&!])/g;
const NAMED_AWS_AUTH = /\bname["']?: *["']?aws-auth\b/;
const MAY_BE_BALANCED = /LoadBalancer|\btype["']?: *["']?[{$<*#]|\bspec:\s*\{\{/;

export function isHarmlessGroup(group: string): boolean {
  return HARMLESS_GROUPS.has(group);
}

export function isEndpointKind(kind: string): boolean {
  return ENDPOINT_KIND.test(kind);
}

/** What the objects in a text have to do with endpoints. The text need not be well formed. */
export function bearingOfManifests(text: string): Bearing | undefined {
  const groups = Array.from(text.matchAll(API_VERSION_FIELD), ([, group]) => group ?? '');
  const kinds = groups.length > 0 ? Array.from(text.matchAll(KIND_FIELD), ([, kind]) => kind) : [];
  if (kinds.length === 0) return undefined;

  // A placeholder, an alias or an escape may stand for any kind.
  const hasService = kinds.some((kind) => /^Service(List)?$|^\W|\\u/.test(kind));
  if (kinds.some(isEndpointKind) || (hasService && MAY_BE_BALANCED.test(text))) return 'judged';
  if (mayHoldAwsAuth(text)) return 'judged';
  if (kinds.includes('ConfigMap') && NAMED_AWS_AUTH.test(text)) return 'judged';
  if (toolFor(groups, kinds)) return 'foreign';
  return hasService || !groups.every(isHarmlessGroup) ? 'unknown' : undefined;
}
