import { atField, warningUnless } from './field-violation';
import { ingressMisspelling, isGuard, isServiceAnnotation, Misspelling, serviceMisspelling } from './spelling';
import { isIngressAnnotation } from '../../../core/controllers/alb';
import { nearest } from '../../../core/nearest';
import { annotationKeysOf, annotationOf, fieldOf, isSet, keysIn, labelOf, within } from '../../model/kubernetes/field';
import { Kind } from '../../model/kubernetes/objects';
import { Manifest } from '../../read/inputs';
import { Rule, Violation } from '../rule';

/** The fields of `spec` that guard an endpoint. No other field of these kinds is within two edits of one. */
const GUARD_FIELDS: Partial<Record<Kind, readonly string[]>> = {
  Service: ['loadBalancerSourceRanges', 'loadBalancerClass'],
  Ingress: ['ingressClassName'],
  IngressClassParams: ['scheme', 'inboundCIDRs', 'sslPolicy'],
  LoadBalancerConfiguration: ['scheme', 'sourceRanges', 'securityGroups', 'mergingMode'],
};

export const settingMisspelt: Rule = {
  id: 'setting-misspelt',
  group: 'Silently ignored',
  severity: 'error',
  summary: "A load balancer's annotation or field is misspelt or misplaced, so that nothing reads it.",
  explanation:
    'Kubernetes takes any annotation, and a controller passes over those that it does not know. The source ranges are the usual ' +
    'victim: theirs is the one key without `aws-`. A key among the labels is not read either, and an unknown field is refused or, without strict validation, dropped.\n\n' +
    'It is an error if the setting decides who can connect, or the TLS. Any other is a warning, as is a key that is close to no known ' +
    'one, which may be newer than this release.',
  remedy: 'Use the key that the finding suggests.',
  *check({ kubernetes }) {
    for (const { manifest, owner } of kubernetes.services) {
      if (owner !== 'other') yield* inMetadata(manifest, serviceMisspelling, isServiceAnnotation, owner !== 'none');
    }
    for (const { manifest } of kubernetes.ingresses) {
      yield* inMetadata(manifest, ingressMisspelling, isIngressAnnotation, true);
    }
    for (const [kind, fields] of Object.entries(GUARD_FIELDS)) {
      for (const manifest of kubernetes.objects.ofKind(kind as Kind)) yield* inSpec(manifest, fields);
    }
  },
};

function* inMetadata(
  manifest: Manifest,
  misspelling: (key: string) => Misspelling | undefined,
  isKnown: (key: string) => boolean,
  hasBalancer: boolean,
): Iterable<Violation> {
  const severityFor = (meant = '') =>
    warningUnless(hasBalancer && isGuard(meant) && !isSet(annotationOf(manifest, meant)));
  for (const key of annotationKeysOf(manifest)) {
    const found = misspelling(key);
    if (!found) continue;
    const field = annotationOf(manifest, key);
    const fix = found.meant ? `Did you mean ${found.meant}?` : "Check the key against the controller's guide.";
    yield atField(field, {
      message: `No controller reads the annotation ${labelOf(field)}.`,
      fix,
      severity: severityFor(found.meant),
    });
  }
  for (const place of [
    fieldOf(manifest, 'metadata', 'labels'),
    fieldOf(manifest, 'metadata'),
    fieldOf(manifest, 'metadata', 'annotation'),
  ]) {
    for (const key of keysIn(place).filter(isKnown)) {
      const message = `${key} is in ${labelOf(place)}, where no controller reads it.`;
      yield atField(within(place, key), {
        message,
        fix: 'Move it to metadata.annotations.',
        severity: severityFor(key),
      });
    }
  }
}

function* inSpec(manifest: Manifest, known: readonly string[]): Iterable<Violation> {
  const spec = fieldOf(manifest, 'spec');
  for (const key of keysIn(spec).filter((each) => !known.includes(each) && each.length < 40)) {
    const [field, meant] = [within(spec, key), nearest(key, known, 2)];
    if (meant) {
      yield atField(field, {
        message: `${labelOf(field)} is no field of this kind, so it is refused or dropped.`,
        fix: `Did you mean ${meant}?`,
      });
    }
  }
}
