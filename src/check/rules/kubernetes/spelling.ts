import {
  ANNOTATION_NAMES,
  ANNOTATION_PREFIX,
  annotationKey,
  annotationNameOf,
  EXPOSURE_ANNOTATIONS,
  INGRESS_ANNOTATION_PREFIX,
  SOURCE_RANGES_ANNOTATION,
} from '../../../core/controllers';
import {
  INGRESS_ANNOTATIONS,
  INGRESS_EXPOSURE_ANNOTATIONS,
  ingressKey,
  isIngressAnnotation,
} from '../../../core/controllers/alb';
import { nearest } from '../../../core/nearest';

/** No key of Kubernetes is longer. */
const MAX_KEY_LENGTH = 317;

/** A key that looks like a controller's, but that none reads. */
export interface Misspelling {
  /** Absent if no key is close. */
  readonly meant?: string;
}

export function isServiceAnnotation(key: string): boolean {
  return key === SOURCE_RANGES_ANNOTATION || annotationNameOf(key) !== undefined;
}

export function isIngressExposureAnnotation(key: string): boolean {
  return INGRESS_EXPOSURE_ANNOTATIONS.some((name) => ingressKey(name) === key);
}

/** Whether an endpoint is more open, or its TLS weaker, if this annotation is lost. */
export function isSecurityAnnotation(key: string): boolean {
  return (
    key === SOURCE_RANGES_ANNOTATION ||
    isIngressExposureAnnotation(key) ||
    [...EXPOSURE_ANNOTATIONS, 'ssl-cert', 'ssl-negotiation-policy'].includes(annotationNameOf(key) ?? '')
  );
}

function afterSlash(key: string): string {
  return key.slice(key.indexOf('/') + 1);
}

export function serviceMisspelling(key: string): Misspelling | undefined {
  if (isServiceAnnotation(key) || key.length > MAX_KEY_LENGTH || !/aws|balanc/i.test(key)) return undefined;
  const keys = new Map(
    [...ANNOTATION_NAMES.map(annotationKey), SOURCE_RANGES_ANNOTATION].map((known) => [afterSlash(known), known]),
  );
  keys.set(`aws-${afterSlash(SOURCE_RANGES_ANNOTATION)}`, SOURCE_RANGES_ANNOTATION);
  // One more edit would turn other clouds' keys, such as oci-load-balancer-internal, into these.
  const found = keys.get(nearest(afterSlash(key).replaceAll('_', '-'), keys.keys(), 2) ?? '');
  if (key.includes('listener-attributes')) return { meant: `${annotationKey('listener-attributes')}.PROTOCOL-PORT` };
  return found || key.startsWith(ANNOTATION_PREFIX) ? { meant: found } : undefined;
}

export function ingressMisspelling(key: string): Misspelling | undefined {
  if (isIngressAnnotation(key) || key.length > MAX_KEY_LENGTH) return undefined;
  const name = afterSlash(key);
  if (!nearest(key.slice(0, -name.length), [INGRESS_ANNOTATION_PREFIX], 2)) return undefined;
  if (isIngressAnnotation(INGRESS_ANNOTATION_PREFIX + name)) return { meant: INGRESS_ANNOTATION_PREFIX + name };
  const found = nearest(name, INGRESS_ANNOTATIONS, 2);
  return { meant: found && INGRESS_ANNOTATION_PREFIX + found };
}
