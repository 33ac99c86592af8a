import { NAMESPACE } from './errors';

/** The key in a resource's `Metadata` that maps rule IDs to reasons. */
export const ACKNOWLEDGED_METADATA_KEY = `${NAMESPACE}:acknowledged`;

/** The key in a resource's `Metadata` that holds the exposure that its construct's `Access` asked for. */
export const DECLARED_METADATA_KEY = `${NAMESPACE}:access`;

/** The key in the `Metadata` of a KubeadmCluster's bucket that lists its authorizers. */
export const KUBEADM_METADATA_KEY = `${NAMESPACE}:kubeadm`;

export const DECLARED_EXPOSURES = ['private', 'allowlist', 'internet'] as const;
export type DeclaredExposure = (typeof DECLARED_EXPOSURES)[number];

/** Followed by a rule ID, the annotation whose value is the reason. */
export const ACKNOWLEDGED_ANNOTATION_PREFIX = `acknowledged.${NAMESPACE}/`;

/** The annotation that acknowledges a rule on a Kubernetes object. */
export function acknowledgementAnnotation(rule: string, reason: string): Record<string, string> {
  return { [ACKNOWLEDGED_ANNOTATION_PREFIX + rule]: reason };
}
