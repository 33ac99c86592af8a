// Admission policies and webhooks that decide which endpoints a cluster accepts.
import { Description } from '../../../description';
import { isList, isMapping, listOf, Mapping, nameOf, Written } from '../../../model/data';
import { at } from '../../cursor';
import { FieldList } from '../../field-list';
import { apiGroupOf, Manifest } from '../../manifest';
import { isHarmlessGroup } from '../bearing';

const ADMISSION = /^admissionregistration\.k8s\.io$|kyverno|gatekeeper|kubewarden|jspolicy/;

/** As a resource or as a kind, perhaps after a group and a version. */
const GUARDED = /(^|\/)(services?|ingress(es)?|gateways?|\w+routes?|targetgroupbindings?|networkpolic(y|ies))$/i;

const HARMLESS = new FieldList(['*.caBundle', '*.message', '*.messageExpression', '*.timeoutSeconds']);

/** The guards, and the bindings, templates and parameters that go with them. */
export function guardsAmong(manifests: readonly Manifest[]): Manifest[] {
  const nameIn = ({ body }: Manifest) => nameOf(at(body, 'metadata', 'name'));
  const guards = manifests.filter(isGuard);
  const names = new Set(guards.map(nameIn));
  const policies = new Set(manifests.filter(({ kind }) => kind.endsWith('AdmissionPolicy')).map(nameIn));
  const bindings = manifests.filter(({ kind, body }) => {
    const policy = nameOf(at(body.spec, 'policyName'));
    return kind.endsWith('AdmissionPolicyBinding') && (names.has(policy) || !policies.has(policy));
  });
  const parameters = new Set(bindings.flatMap(({ body }) => at(body.spec, 'paramRef', 'name') ?? []).map(nameOf));
  const parameterKinds = new Set(guards.map(({ body }) => at(body.spec, 'paramKind', 'kind')));
  const kinds = new Set<Written>(guards.map(({ kind }) => kind));
  const others = manifests.filter(
    (each) =>
      (parameterKinds.has(each.kind) && each.kind !== 'Secret' && parameters.has(nameIn(each))) ||
      kinds.has(at(each.body.spec, 'crd', 'spec', 'names', 'kind')),
  );
  return [...guards, ...bindings, ...others];
}

/** The policy of an unknown engine counts too, if it names such a kind outright. */
function isGuard(manifest: Manifest): boolean {
  const group = apiGroupOf(manifest);
  const isAdmission = ADMISSION.test(group);
  if (!isAdmission && (isHarmlessGroup(group) || !manifest.kind.endsWith('Policy'))) return false;
  const matched = matchedIn(manifest.body);
  const mayMatchAll = matched.includes('*') || (group.startsWith('constraints.') && matched.length === 0);
  return matched.some((name) => GUARDED.test(name)) || (isAdmission && mayMatchAll);
}

function matchedIn(value: Written): string[] {
  if (!isMapping(value)) return isList(value) ? value.flatMap(matchedIn) : [];
  return Object.entries(value).flatMap(([key, field]) => {
    const names = key === 'resources' || key === 'kinds' ? listOf(field).filter((item) => !isMapping(item)) : [];
    return [...names.map((name) => nameOf(name).replace('*/*', '*')), ...matchedIn(field)];
  });
}

export function describeGuard({ kind }: Manifest, fields: Mapping): Partial<Description> {
  const clause = 'checks what is applied to the cluster';
  // One that mutates may open an endpoint as well as close it.
  const provisions = kind.startsWith('Validating')
    ? [{ effect: 'restricts', key: kind, clause, path: [] } as const]
    : [];
  return { isOnPath: true, provisions, fields: HARMLESS.omitFrom(fields) };
}
