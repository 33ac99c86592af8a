import { NAMESPACE } from './errors';

/** The key in a resource's `Metadata` that maps rule IDs to reasons. */
export const ACKNOWLEDGED_METADATA_KEY = `${NAMESPACE}:acknowledged`;

/** Followed by a rule ID, the annotation whose value is the reason. */
export const ACKNOWLEDGED_ANNOTATION_PREFIX = `acknowledged.${NAMESPACE}/`;

/** The annotation that acknowledges a rule on a Kubernetes object. */
export function acknowledgementAnnotation(rule: string, reason: string): Record<string, string> {
  return { [ACKNOWLEDGED_ANNOTATION_PREFIX + rule]: reason };
}
