// What `diff` compares of Kubernetes objects, beside their model.
import { describeAwsAuth, describeRoleBinding, isAwsAuth } from './administrators';
import { applicationsAmong } from './applications';
import { describeKustomizations, describePatch, describeRelease, describeReleaseObject } from './deployments';
import { bearingFields, fieldName, MODELLED } from './fields';
import { describeGuard, guardsAmong } from './guards';
import { describeIngress } from './ingresses';
import { isIngressController, PathFinder } from './on-path';
import { hostSettingsOf, podLabelsOf, podTemplateOf } from './pods';
import { DEFAULT_INGRESS_CLASS_ANNOTATION } from '../../../../core/controllers/alb';
import { cached } from '../../../collections';
import { Description } from '../../../description';
import { Data, isMapping, listOf, Mapping, nameOf } from '../../../model/data';
import { subjectAt } from '../../../model/subject';
import { at } from '../../cursor';
import { FieldList, withoutSizing } from '../../field-list';
import { fingerprintOfText } from '../../fingerprints';
import { Input } from '../../input';
import { apiGroupOf, Manifest } from '../../manifest';
import { passedOverManifests, unparsedFiles } from '../../passed-over';
import { withPatches } from '../patches';

/** The model shows what these do to the endpoints that use them. By itself, a new one does nothing. */
const SETTINGS = ['IngressClass', 'IngressClassParams', 'GatewayClass', 'LoadBalancerConfiguration'];

const UNNAMED_IN_LISTENER = new FieldList(['name', 'port', 'tls.certificateRefs']);

export function describeClusterWork(input: Input): Description[] {
  const { manifests: patched, unmatched } = withPatches(input.clusterWork);
  const manifests = [...patched, ...passedOverManifests(input)];
  const paths = new PathFinder(manifests);
  const applications = applicationsAmong(manifests, paths.fronts);
  const guards = new Set(guardsAmong(manifests));
  const objects = manifests.map((manifest): Description => {
    const { subject, body } = manifest;
    const fields = bearingFields(body);
    const content = { ...withoutSizing(fields), name: at(body, 'metadata', 'name') };
    const common = { subject, content, fieldName, fields: {}, isOnPath: paths.isOnPath(manifest) };
    if (guards.has(manifest)) return { ...common, ...describeGuard(manifest, fields) };
    const own = describe(manifest, fields, paths);
    // A ConfigMap that is on a path by itself is compared whole.
    const isCompared = common.isOnPath && manifest.kind === 'ConfigMap';
    return { ...common, application: isCompared ? undefined : applications.get(manifest), ...own };
  });

  const noteworthy = manifests
    .filter((_, index) => objects[index].isOnPath && !objects[index].comesAndGoesQuietly)
    .map(({ file, kind, body }) => ({ file, name: `${kind} ${nameOf(at(body, 'metadata', 'name'))}` }));
  return [
    ...objects,
    ...unparsedFiles(input).flatMap(describeUnparsed),
    ...unmatched.map(describePatch),
    ...input.clusterWork.releases.map(describeRelease),
    ...describeKustomizations(input.files, noteworthy),
  ];
}

/** A template of objects that hold no endpoint, and may still decide who reaches one. */
function describeUnparsed({ file, text }: { file: string; text: string }): Description[] {
  if (!/NetworkPolicy|aws-auth|ClusterRoleBinding/.test(text)) return [];
  const subject = { ...subjectAt(file, { file }), type: 'templated file', address: 'templated file' };
  return [{ subject, isOnPath: true, fields: { "Its text's hash": fingerprintOfText(text).slice(0, 12) } }];
}

function describe(manifest: Manifest, fields: Mapping, paths: PathFinder): Partial<Description> {
  const { kind, body } = manifest;
  const template = podTemplateOf(manifest);
  if (template) {
    const host = hostSettingsOf(template);
    const containers = isIngressController(manifest) ? listOf(at(template, 'spec', 'containers')) : [];
    const args = containers.flatMap((container) => listOf(at(container, 'args')));
    const labels = podLabelsOf(manifest);
    // A label is harmless unless a selector asks for it on both sides.
    const parts = new Map(Array.from(paths.selectingLabels, (key) => [key, { labels: { [key]: at(labels, key) } }]));
    return { fields: { ...host, args }, parts, comesAndGoesQuietly: !host.hostPort };
  }
  const release = describeReleaseObject(manifest);
  if (release) return release;
  if (isAwsAuth(manifest)) return describeAwsAuth(body);
  if (kind === 'ClusterRoleBinding') return describeRoleBinding(body);

  if (kind === 'NetworkPolicy') return { fields: withoutEgress(fields) };
  if (SETTINGS.includes(kind)) {
    const isDefaultClass = at(body, 'metadata', 'annotations', DEFAULT_INGRESS_CLASS_ANNOTATION) === 'true';
    return { fields: MODELLED.settings.omitFrom(fields), comesAndGoesQuietly: !isDefaultClass };
  }
  if (kind === 'Ingress') return describeIngress(manifest, fields);
  if (kind === 'Service' && apiGroupOf(manifest) === '') return describeService(manifest, fields);
  if (kind !== 'Gateway') return { fields: withoutSizing(fields) };

  const parts = partsOf(body, 'listeners', (listener) => UNNAMED_IN_LISTENER.omitFrom(listener));
  return { parts, fields: MODELLED.gateway.omitFrom(fields), modelledFields: MODELLED.gateway.pickFrom(fields) };
}

function describeService({ body }: Manifest, fields: Mapping): Partial<Description> {
  const type = at(body, 'spec', 'type') ?? 'ClusterIP';
  const hasOwnAddress = type !== 'ClusterIP' || at(body, 'spec', 'externalIPs') !== undefined;
  const parts = partsOf(body, 'ports', ({ port, targetPort = port, nodePort }) => ({ targetPort, nodePort }));
  const ports = listOf(at(body, 'spec', 'ports')).map((port) =>
    [at(port, 'port'), at(port, 'protocol') ?? 'TCP'].map(nameOf).join('/'),
  );
  const modelled = MODELLED.service.pickFrom(fields);
  const spec = { ...(modelled.spec as Mapping), type, ports: hasOwnAddress ? ports : undefined };
  return {
    parts,
    fields: MODELLED.service.omitFrom(fields),
    modelledFields: { ...modelled, spec },
    comesAndGoesQuietly: !hasOwnAddress,
  };
}

/** The items of a list in the spec, by their port. */
function partsOf(body: Mapping, list: string, pick: (item: Mapping) => Mapping): Map<string, Mapping> {
  const byPort = new Map<string, Data[]>();
  for (const item of listOf(at(body, 'spec', list)).filter(isMapping)) {
    cached(byPort, nameOf(item.port), (): Data[] => []).push(pick(item));
  }
  return new Map(Array.from(byPort, ([port, items]) => [port, { spec: { [list]: { [port]: items } } }]));
}

/** What the pods may connect to has no bearing on who reaches them. */
function withoutEgress(fields: Mapping): Mapping {
  if (!isMapping(fields.spec)) return fields;
  const restrictsIngress = listOf(fields.spec.policyTypes ?? 'Ingress').some((type) => type !== 'Egress');
  return { ...fields, spec: { ...fields.spec, egress: undefined, policyTypes: restrictsIngress ? 'Ingress' : [] } };
}
