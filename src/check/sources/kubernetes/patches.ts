import { awsAuthInPatch } from './aws-auth';
import { applyOperation, mergePatch } from './patch-formats';
import { annotationKey } from '../../../core/controllers';
import { groupBy } from '../../collections';
import { identityOf, isList, isMapping, Mapping, Unknown, Written } from '../../model/data';
import { liveObjectKey } from '../../model/kubernetes';
import { Uncertainty } from '../../model/uncertainty';
import { at } from '../cursor';
import { apiGroupOf, ClusterWork, Manifest, Patch } from '../manifest';

/** The kinds whose patches are applied, as kubectl spells them. */
const PATCHED_KINDS: Record<string, RegExp> = {
  Service: /^(svc|services?)(\.v1\.?)?$/i,
  Ingress: /^(ing|ingress(es)?)(\.|$)/i,
};

/** A strategic merge patch's directives, such as `$patch` and `$setElementOrder/`. */
const DIRECTIVE = /"\$(patch|retainKeys|\w+\/)/;

/** The manifests as a deployment's patches leave them, and the patches whose object is not among them. */
export function withPatches({ manifests, patches, deliveries }: ClusterWork): {
  manifests: Manifest[];
  unmatched: Patch[];
} {
  const patchesOf = groupBy(patches, targetKey);
  const applied = new Set<Patch>();
  const patchedManifests = manifests.map((manifest) => {
    const { subject, kind, body } = manifest;
    const delivery = subject.appliedBy && deliveries.get(subject.appliedBy);
    const isPatchable = Object.hasOwn(PATCHED_KINDS, kind) && ['', 'networking.k8s.io'].includes(apiGroupOf(manifest));
    if (!delivery || !isPatchable) return manifest;

    const object = { kind, namespace: at(body, 'metadata', 'namespace'), name: at(body, 'metadata', 'name') };
    const own = patchesOf.get(liveObjectKey(delivery.cluster, subject.appliedBy, object));
    for (const patch of own ?? []) applied.add(patch);
    return own ? { ...manifest, body: patched(body, own) } : manifest;
  });
  const awsAuth = patches.flatMap((patch) => awsAuthInPatch(patch) ?? []);
  return { manifests: [...patchedManifests, ...awsAuth], unmatched: patches.filter((patch) => !applied.has(patch)) };
}

function targetKey({ cluster, subject, target, namespace }: Patch): string {
  const [type, name] = target.split('/');
  const kind = Object.keys(PATCHED_KINDS).find((each) => PATCHED_KINDS[each].test(type)) ?? type;
  return liveObjectKey(cluster, subject, { kind, namespace, name });
}

function patched(body: Mapping, patches: readonly Patch[]): Mapping {
  const patch = patches[0].subject.id;
  const unknown = (cause: Uncertainty) => new Unknown(cause, identityOf(patches.map(({ fingerprint }) => fingerprint)));
  const withFields = (base: Mapping, fields: Mapping) => mergePatch(base, fields, false) as Mapping;

  // Their order is not known, so it must not matter.
  const result = patches.reduce(applyPatch, body);
  const inReverse = patches.reduceRight(applyPatch, body);
  if (!isMapping(result) || identityOf(result) !== identityOf(inReverse)) {
    const unsettled = unknown({ kind: 'patch', patch });
    return withFields(body, { metadata: { annotations: unsettled }, spec: unsettled });
  }

  // The cloud provider reads this annotation only when it creates the load balancer, which may be before the patch.
  const field = annotationKey('internal');
  const internalIn = (object: Mapping) => identityOf(at(object, 'metadata', 'annotations', field));
  if (at(body, 'spec', 'type') !== 'LoadBalancer' || internalIn(body) === internalIn(result)) return result;
  return withFields(result, {
    metadata: { annotations: { [field]: unknown({ kind: 'patched-scheme', patch, field }) } },
  });
}

/** Undefined if the outcome is unknown. */
function applyPatch(object: Written, { subject, type, text, body }: Patch): Written {
  if (object === undefined || type === undefined || subject.condition) return undefined;
  if (type === 'json') return isList(body) ? body.reduce(applyOperation, object) : undefined;
  return isMapping(body) && !DIRECTIVE.test(text) ? mergePatch(object, body, type === 'strategic') : undefined;
}
