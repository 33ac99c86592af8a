import { apiGroupOf, namespaceOf, objectNameOf } from './objects';
import { PATCH_TYPE } from './types';
import { annotationKey } from '../../../core/controllers';
import { Fields, Inputs, Manifest, Reference, Resource, Unknown, Unread, Value } from '../../read/inputs';
import { parseEmbedded } from '../../sources/cloudformation/template/embedded';
import { groupBy, keyOf } from '../aws/catalog';
import { at, identityOf, isFields, isList, isOpaque, Maybe, nameOf, textOf } from '../values';

/** No field of a Service or an Ingress lies deeper. */
const DEEPEST_PATH = 16;

/** As kubectl spells them. */
const KINDS: Record<string, RegExp> = {
  Service: /^(svc|services?)(\.v1\.?)?$/i,
  Ingress: /^(ing|ingress(es)?)(\.|$)/i,
};

/** What makes or changes a load balancer, in the text of a patch or of a chart's values. */
export const BALANCER_SETTING =
  /"LoadBalancer"|loadBalancerSourceRanges|service\.beta\.kubernetes\.io(\/|~1)(aws-)?load-balancer-|alb\.ingress\.kubernetes\.io/;

/** Equal for what is surely one object of one cluster. Two stacks may name two accounts' clusters alike. */
function objectKey(
  { properties: { ClusterName }, stack }: Resource,
  kind: string,
  namespace: Maybe,
  name: Maybe,
): string {
  return identityOf([
    ClusterName instanceof Reference ? '' : stack,
    keyOf(ClusterName),
    kind,
    namespace ?? 'default',
    name ?? null,
  ]);
}

/** The Services and Ingresses that templates apply, grouped by the object that they are. */
export function appliedObjects(manifests: readonly Manifest[]): Map<string, Manifest[]> {
  return groupBy(
    manifests.filter(
      (each) =>
        each.appliedBy && Object.hasOwn(KINDS, each.kind) && ['', 'networking.k8s.io'].includes(apiGroupOf(each)),
    ),
    (each) => objectKey(each.appliedBy!, each.kind, namespaceOf(each), objectNameOf(each)),
  );
}

/** The manifests as CDK's `KubernetesPatch` leaves them, and the patches of load balancers that are not among them. */
export function withPatches({ resources, manifests }: Inputs): Pick<Inputs, 'manifests' | 'unread'> {
  const patches = resources.filter(({ type }) => type === PATCH_TYPE);
  if (patches.length === 0) return { manifests, unread: [] };
  const objects = appliedObjects(manifests);
  const changed = new Map<Manifest, Manifest>();
  const unread: Unread[] = [];
  for (const [key, own] of groupBy(patches, targetOf)) {
    for (const manifest of objects.get(key) ?? []) changed.set(manifest, patched(manifest, own));
    if (objects.has(key)) continue;
    for (const subject of own.filter(({ properties }) => BALANCER_SETTING.test(nameOf(properties.ApplyPatchJson)))) {
      unread.push({
        subject,
        cause: `It changes the load balancer of ${nameOf(subject.properties.ResourceName)}, which is not in the input.`,
        fix: 'Check that object as a file, with the patch applied.',
      });
    }
  }
  return { manifests: manifests.map((manifest) => changed.get(manifest) ?? manifest), unread };
}

function targetOf(patch: Resource): string {
  const [type, name] = nameOf(patch.properties.ResourceName).split('/');
  const kind = Object.keys(KINDS).find((each) => KINDS[each].test(type)) ?? type;
  return objectKey(patch, kind, patch.properties.ResourceNamespace, name);
}

function patched(manifest: Manifest, patches: readonly Resource[]): Manifest {
  const { body } = manifest;
  const [result, reversed] = [patches, [...patches].reverse()].map((order) => order.reduce(applyPatch, body));
  const unknown = (reason: string) =>
    new Unknown(`patch ${patches[0].id} ${reason}`, identityOf(patches.map(({ properties }) => properties)));
  const set = (base: Maybe, changes: Fields) => merge(base, changes, false) as Fields;
  const internal = annotationKey('internal');
  let after: Fields;
  if (!isFields(result) || identityOf(result) !== identityOf(reversed)) {
    const unsettled = unknown('changes it in a way that the input does not settle');
    after = set(body, { metadata: { annotations: unsettled }, spec: unsettled });
  } else if (
    at(body, 'spec', 'type') === 'LoadBalancer' &&
    identityOf(at(body, 'metadata', 'annotations', internal)) !==
      identityOf(at(result, 'metadata', 'annotations', internal))
  ) {
    after = set(result, {
      metadata: {
        annotations: { [internal]: unknown(`changes ${internal}, and a load balancer may keep its first scheme`) },
      },
    });
  } else {
    after = result;
  }
  // A copy would look up the manifest's line, which is slow.
  return Object.create(manifest, { body: { value: after, enumerable: true } });
}

/** Undefined if the outcome is unknown. */
function applyPatch(body: Maybe, { properties, condition }: Resource): Maybe {
  const patch = parseEmbedded(properties.ApplyPatchJson, { text: (text) => text });
  const type = textOf(properties.PatchType, 'strategic');
  if (body === undefined || type === undefined) return undefined;
  const result =
    type === 'json'
      ? isList(patch)
        ? patch.reduce(applyOperation, body)
        : undefined
      : isFields(patch) && !/"\$(patch|retainKeys|\w+\/)/.test(nameOf(properties.ApplyPatchJson))
        ? merge(body, patch, type === 'strategic')
        : undefined;
  return condition ? undefined : result;
}

/** A merge patch. A strategic one also merges a Service's ports, by their number. */
function merge(base: Maybe, patch: Value, isStrategic: boolean): Value {
  if (!isFields(patch)) return patch;
  if (isOpaque(base)) return base;
  const fields = new Map(Object.entries(isFields(base) ? base : {}));
  for (const [key, value] of Object.entries(patch)) {
    const old = fields.get(key);
    if (value === null || value === undefined) {
      fields.delete(key);
    } else {
      fields.set(
        key,
        isStrategic && key === 'ports' && isList(old) && isList(value)
          ? mergePorts(old, value)
          : merge(old, value, isStrategic),
      );
    }
  }
  return Object.fromEntries(fields);
}

function mergePorts(old: readonly Value[], patch: readonly Value[]): Value[] {
  return Array.from(groupBy([...old, ...patch], (port) => identityOf(at(port, 'port'))).values(), (same) =>
    same.reduce((a, b) => merge(a, b, false)),
  );
}

/** One operation of a JSON patch. Undefined for `move`, `copy` and a path that leads nowhere. */
function applyOperation(body: Maybe, operation: Value): Maybe {
  const [op, path] = [textOf(at(operation, 'op')), textOf(at(operation, 'path'))];
  if (op === 'test') return body;
  if (!path || (op !== 'add' && op !== 'replace' && op !== 'remove')) return undefined;
  const added = op === 'remove' ? [] : [at(operation, 'value') ?? null];
  const edit = (node: Maybe, [key, ...rest]: string[]): Maybe => {
    const index = isList(node) && key === '-' ? node.length : Number(key);
    const inner = rest.length === 0 ? null : edit(isList(node) ? node[index] : at(node, key), rest);
    if (inner === undefined) return undefined;
    const values = rest.length === 0 ? added : [inner];
    if (isList(node)) {
      return [...node.slice(0, index), ...values, ...node.slice(op === 'add' && rest.length === 0 ? index : index + 1)];
    }
    if (!isFields(node)) return undefined;
    return Object.fromEntries([
      ...Object.entries(node).filter(([name]) => name !== key),
      ...values.map((value) => [key, value]),
    ]);
  };
  const keys = path
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return keys.length > 0 && keys.length <= DEEPEST_PATH ? edit(body, keys) : undefined;
}
