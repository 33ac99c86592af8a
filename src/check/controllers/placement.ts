// Whether two objects end up in one cluster. A file does not say which cluster it is for.
import { dirname, relative } from 'node:path';
import { KubernetesObject } from '../model/kubernetes';

/** Equal for the objects that deployments apply to one cluster. Files all have the empty key. */
export function clusterKeyOf({ delivery }: KubernetesObject): string {
  return delivery?.cluster.key ?? '';
}

/** Equal for objects that are surely applied together: by one deployment or kustomization, or from one folder. */
export function batchOf({ delivery, unit, file }: KubernetesObject): unknown {
  return delivery?.cluster ?? (unit.isListed ? unit : dirname(file));
}

export function areAppliedTogether(object: KubernetesObject, other: KubernetesObject): boolean {
  return batchOf(object) === batchOf(other) || object.unit.bases.has(other.unit);
}

/** Whether a cluster that has the first surely has the second, as an object of its own. */
export function comesWith(object: KubernetesObject, other: KubernetesObject): boolean {
  return (
    !other.subject.condition && areAppliedTogether(object, other) && object.subject.address !== other.subject.address
  );
}

/** Whether a class or its parameters may be another environment's. Those in a folder above the object are taken to be shared. */
export function mayBeForeign(settings: KubernetesObject, object: KubernetesObject): boolean {
  if (areAppliedTogether(object, settings)) return false;
  if (object.delivery || settings.delivery) return object.unit !== settings.unit;
  return object.unit.isListed || relative(dirname(settings.file), dirname(object.file)).startsWith('..');
}
