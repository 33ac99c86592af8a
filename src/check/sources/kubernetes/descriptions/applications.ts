// What the pods behind an endpoint are told to do. They may sign clients in, or relay them.
import { bearingFields } from './fields';
import { LabelIndex } from './label-index';
import { podTemplateOf } from './pods';
import { cached, unique } from '../../../collections';
import { Application } from '../../../description';
import { Data, isList, isMapping, Mapping, nameOf, Written } from '../../../model/data';
import { at } from '../../cursor';
import { FieldList, inOrder } from '../../field-list';
import { Manifest } from '../../manifest';

const HARMLESS_IN_CONTAINER = new FieldList([
  'image',
  'imagePullPolicy',
  'livenessProbe',
  'readinessProbe',
  'startupProbe',
  'resizePolicy',
  'resources',
  'terminationMessage*',
  'ports.hostPort',
]);

const HARMLESS_IN_POD = new FieldList([
  'affinity',
  'imagePullSecrets',
  'nodeName',
  'nodeSelector',
  'priority*',
  'restartPolicy',
  'schedul*',
  'terminationGracePeriodSeconds',
  'tolerations',
  'topologySpreadConstraints',
  // Compared as the use of a node's ports.
  'hostNetwork',
]);

/** A workload's pods, or the entries of a ConfigMap or a Secret. */
function settingsOf(manifest: Manifest): Mapping {
  const template = podTemplateOf(manifest);
  if (template) return podSettings(template);
  const { data, binaryData, stringData } = manifest.body;
  return { data, binaryData, stringData };
}

function podSettings(template: Written): Mapping {
  const spec = at(template, 'spec');
  const lists = ['containers', 'initContainers'].map((list) => [list, byName(at(spec, list), containerSettings)]);
  const volumes = byName(at(spec, 'volumes'), (volume) => volume);
  return {
    ...HARMLESS_IN_POD.omitFrom({ ...(isMapping(spec) ? spec : {}), ...Object.fromEntries(lists), volumes }),
    // Sidecars and secrets are injected by annotation.
    annotations: at(bearingFields({ metadata: at(template, 'metadata') }), 'metadata', 'annotations'),
  };
}

function containerSettings(container: Mapping): Mapping {
  const { env, command, args } = container;
  return {
    ...HARMLESS_IN_CONTAINER.omitFrom(container),
    env: byName(env, (variable) => variable),
    command: byFlag(command),
    args: byFlag(args),
  };
}

function byName(list: Written, convert: (item: Mapping) => Mapping): Written {
  if (!isList(list) || !list.every(isMapping)) return list;
  // Of namesakes, the last one holds.
  const entries = list.map((item) => [nameOf(item.name), convert({ ...item, name: undefined })] as const);
  const filled = entries.filter(([, item]) => Object.values(item).some((field) => field !== undefined));
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}

/** Each long flag, with the words up to the next. */
function byFlag(args: Written): Written {
  if (!isList(args)) return args;
  const words = new Map<string, Data[]>();
  let flag = 'first';
  for (const word of args) {
    flag = /^--[\w.-]+(?==|$)/.exec(nameOf(word))?.[0] ?? flag;
    cached(words, flag, (): Data[] => []).push(word);
  }
  return Object.fromEntries(Array.from(words, ([name, own]) => [name, inOrder(own)]));
}

/** What a strategic or a JSON patch does to a workload's pods, or to the entries of a ConfigMap or a Secret. */
export function patchedSettings(patch: Written): Data[] {
  if (isList(patch)) return patch.filter((step) => !HARMLESS_POINTER.test(nameOf(at(step, 'path'))));
  const template = at(at(patch, 'spec', 'jobTemplate') ?? patch, 'spec', 'template');
  const settings = { ...podSettings(template), data: at(patch, 'data') ?? at(patch, 'stringData') };
  return Object.values(settings).some(Boolean) ? [settings] : [];
}

const HARMLESS_POINTER =
  /^\/(metadata|spec\/(?!template|jobTemplate))|\/(image|resources|\w+Probe|affinity|nodeSelector|tolerations)(\/|$)/;

/** @param fronts for each workload behind an endpoint, the Services that select it */
export function applicationsAmong(
  manifests: readonly Manifest[],
  fronts: ReadonlyMap<Manifest, readonly Manifest[]>,
): Map<Manifest, Application> {
  const stores = new LabelIndex(manifests, ({ kind, body }) => ({ [kind]: at(body, 'metadata', 'name') }));
  const users = new Map(Array.from(fronts, ([workload, services]) => [workload, [...services]]));
  for (const workload of fronts.keys()) {
    const used = storesIn(podTemplateOf(workload)).flatMap((named) => stores.having(named, workload));
    for (const store of unique(used)) cached(users, store, (): Manifest[] => []).push(workload);
  }
  return new Map(
    Array.from(users, ([manifest, by]) => [
      manifest,
      { settings: settingsOf(manifest), usedBy: by.map(({ subject }) => subject) },
    ]),
  );
}

/** The ConfigMaps and Secrets that a pod names, each as its name under its kind. */
function storesIn(value: Written): Mapping[] {
  if (!isMapping(value)) return isList(value) ? value.flatMap(storesIn) : [];
  return Object.entries(value).flatMap(([key, field]) => {
    if (/^configMap(Ref|KeyRef)?$/.test(key)) return { ConfigMap: at(field, 'name') };
    if (/^secret(Ref|KeyRef)?$/.test(key)) return { Secret: at(field, 'name') ?? at(field, 'secretName') };
    return storesIn(field);
  });
}
