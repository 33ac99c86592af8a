import { basename, dirname, posix, resolve } from 'node:path';
import { hasPlaceholder } from './values';
import { Argument, Component, reorderedArguments, valuesOf } from '../../core/kubeadm/arguments';
import { authorizationConfigPath, CONFIG_FLAG, MODE_FLAG, modesOf } from '../../core/kubeadm/authorization-flags';
import { FieldPath, fieldsOf, itemsOf, Mapping } from '../../core/kubeadm/fault';
import { builtInMounts, Mount } from '../../core/kubeadm/mounts';
import { API_SERVER_CONFIG_GROUP, KUBEADM_GROUP, minorOf, SINCE } from '../../core/kubeadm/versions';
import { quote } from '../../core/text';
import { Inputs, Manifest, Unknown } from '../read/inputs';

const COMPONENT_PATHS: Readonly<Record<Component, readonly string[]>> = {
  apiServer: ['apiServer'],
  controllerManager: ['controllerManager'],
  scheduler: ['scheduler'],
  etcd: ['etcd', 'local'],
};

export interface PlacedArgument extends Argument {
  readonly path: FieldPath;
}

/** One component's part of a ClusterConfiguration. */
export interface ComponentSettings {
  readonly name: Component;
  readonly path: FieldPath;
  readonly fields: Mapping;
  readonly args: readonly PlacedArgument[];
  /** kubeadm's own and the extra ones. */
  readonly mounts: readonly Mount[];
}

/** A ClusterConfiguration, with the files of its API server that were also read. */
export interface ClusterSettings {
  readonly manifest: Manifest;
  readonly minor?: number;
  readonly components: Readonly<Record<Component, ComponentSettings>>;
  readonly authorizationFile?: Manifest;
  readonly authenticationFile?: Manifest;
  /** Whether kubeadm is told to patch its manifests, which can change mounts and probes. */
  readonly isPatched: boolean;
}

export interface ChainLink {
  /** `Node`, `RBAC`, `Webhook` and so on. */
  readonly type: string;
  readonly name?: string;
  /** Of a webhook: `Deny` or `NoOpinion`. One that flags set up always has `NoOpinion`. */
  readonly failurePolicy?: string;
  readonly conditions: readonly string[];
  /** The place in the chain's `source`. */
  readonly path: FieldPath;
}

/** The authorizers of one API server. */
export interface AuthorizerChain {
  /** The ClusterConfiguration, or else an AuthorizationConfiguration that none names. */
  readonly subject: Manifest;
  /** The document in which the order is written, and the place in it. */
  readonly source: Manifest;
  readonly path: FieldPath;
  readonly cluster?: ClusterSettings;
  /** In the order that they are asked. */
  readonly authorizers: readonly ChainLink[] | Unknown;
}

export interface KubeadmModel {
  readonly clusters: readonly ClusterSettings[];
  readonly chains: readonly AuthorizerChain[];
}

const MODELS = new WeakMap<Inputs, KubeadmModel>();

export function kubeadmModel(inputs: Inputs): KubeadmModel {
  if (!MODELS.has(inputs)) MODELS.set(inputs, modelOf(inputs));
  return MODELS.get(inputs)!;
}

/** Unlike CloudFormation, kubeadm takes no number for text. */
export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function modelOf({ manifests }: Inputs): KubeadmModel {
  const documents = (group: string, ...kinds: string[]): Manifest[] =>
    manifests.filter(
      ({ apiVersion, kind, appliedBy }) => kinds.includes(kind) && apiVersion.startsWith(`${group}/`) && !appliedBy,
    );

  const patchedFiles = new Set(
    documents(KUBEADM_GROUP, 'InitConfiguration', 'JoinConfiguration')
      .filter(({ body }) => fieldsOf(body.patches).directory)
      .map(({ location }) => location.file),
  );
  const bare = documents(KUBEADM_GROUP, 'ClusterConfiguration').map((manifest) =>
    clusterOf(manifest, patchedFiles.has(manifest.location.file)),
  );
  const authorizationFiles = documents(API_SERVER_CONFIG_GROUP, 'AuthorizationConfiguration');
  const authorization = filesNamedIn(bare, CONFIG_FLAG, authorizationFiles);
  const authentication = filesNamedIn(
    bare,
    'authentication-config',
    documents(API_SERVER_CONFIG_GROUP, 'AuthenticationConfiguration'),
  );
  const clusters = bare.map((cluster) => ({
    ...cluster,
    authorizationFile: authorization.get(cluster),
    authenticationFile: authentication.get(cluster),
  }));

  const named = new Set(authorization.values());
  return {
    clusters,
    chains: [...clusters.map(chainOf), ...authorizationFiles.filter((file) => !named.has(file)).map(chainInFile)],
  };
}

function clusterOf(manifest: Manifest, isPatched: boolean): ClusterSettings {
  const { body } = manifest;
  const minor = minorOf(body.kubernetesVersion);
  const component = (name: Component): ComponentSettings => {
    const path = COMPONENT_PATHS[name];
    const fields = path.reduce<Mapping>((parent, key) => fieldsOf(parent[key]), body);
    const hasWidePkiMount =
      (minor ?? 0) < SINCE.narrowPkiMounts && (name === 'apiServer' || name === 'controllerManager');
    const extra = itemsOf(fields.extraVolumes)
      .map(fieldsOf)
      .flatMap(({ hostPath, mountPath, readOnly }) =>
        typeof mountPath === 'string' && mountPath
          ? { hostPath: stringOf(hostPath) ?? '', mountPath, readOnly: readOnly === true }
          : [],
      );
    const mounts = [
      ...builtInMounts(name, stringOf(body.certificatesDir) || undefined, stringOf(fields.dataDir) || undefined),
      ...(hasWidePkiMount ? [{ hostPath: '/etc/pki', mountPath: '/etc/pki', readOnly: true }] : []),
      ...extra,
    ];
    return { name, path, fields, args: argumentsIn(fields.extraArgs, [...path, 'extraArgs']), mounts };
  };
  const components = {
    apiServer: component('apiServer'),
    controllerManager: component('controllerManager'),
    scheduler: component('scheduler'),
    etcd: component('etcd'),
  };
  return { manifest, minor, components, isPatched };
}

/** Reads the list and the mapping alike. A missing value is empty, and one that is not text is unknown. */
function argumentsIn(value: unknown, path: FieldPath): PlacedArgument[] {
  return Array.isArray(value)
    ? value.map(fieldsOf).map((item, index) => ({
        name: stringOf(item.name) ?? '',
        value: stringOf(item.value ?? ''),
        path: [...path, index],
      }))
    : Object.entries(fieldsOf(value)).map(([name, text]) => ({
        name,
        value: stringOf(text ?? ''),
        path: [...path, name],
      }));
}

/**
 * The document that each cluster's flag names. A flag holds a path on a machine, so a document counts if it is in the cluster's
 * own file, or has that file name and lies nearer to this cluster than to any other that names one. A tie counts for nothing.
 */
function filesNamedIn(
  clusters: ClusterSettings[],
  flag: string,
  documents: Manifest[],
): Map<ClusterSettings, Manifest | undefined> {
  const clustersAt = new Map<string, ClusterSettings[]>();
  for (const cluster of clusters) {
    const path = valuesOf(cluster.components.apiServer.args, flag).at(-1);
    for (const place of path ? placesOf(cluster.manifest, posix.basename(path)) : []) {
      if (!clustersAt.get(place)?.push(cluster)) clustersAt.set(place, [cluster]);
    }
  }

  const found = new Map<ClusterSettings, Manifest | undefined>();
  const nearness = new Map<ClusterSettings, number>();
  for (const document of documents) {
    const places = placesOf(document, basename(document.location.file));
    const index = places.findIndex((place) => clustersAt.has(place));
    const depth = places.length - index;
    for (const cluster of clustersAt.get(places[index]) ?? []) {
      const best = nearness.get(cluster) ?? 0;
      if (depth >= best) found.set(cluster, depth > best ? document : undefined);
      nearness.set(cluster, Math.max(depth, best));
    }
  }
  return found;
}

/** A document's own file, and then a file of that name in each folder around it. */
function placesOf({ location: { file } }: Manifest, name: string): string[] {
  const places = [resolve(file)];
  for (let path = places[0]; path !== dirname(path); path = dirname(path)) places.push(`${dirname(path)}\0${name}`);
  return places;
}

function chainOf(cluster: ClusterSettings): AuthorizerChain {
  const {
    manifest,
    authorizationFile,
    components: {
      apiServer: { args },
    },
  } = cluster;
  if (authorizationFile) return { ...chainInFile(authorizationFile), subject: manifest, cluster };

  const path = (args.find(({ name }) => name === MODE_FLAG) ?? args.find(({ name }) => name === CONFIG_FLAG))?.path ?? [
    'apiServer',
  ];
  const unknown = (reason: string): Unknown => new Unknown(reason, reason);
  const file = authorizationConfigPath(args);
  const modes = modesOf(args);
  const chain = { subject: manifest, source: manifest, path, cluster };
  if (file) {
    return {
      ...chain,
      authorizers: unknown(`${CONFIG_FLAG} names ${quote(file)}, which cannot be told among the inputs`),
    };
  }
  if (!modes) return { ...chain, authorizers: unknown('an authorization argument is not text') };
  if (modes.some(hasPlaceholder)) {
    return { ...chain, authorizers: unknown(`${quote(modes.join())} holds a placeholder`) };
  }
  if ([...reorderedArguments(args.filter(({ name }) => name === MODE_FLAG))].length > 0) {
    return {
      ...chain,
      authorizers: unknown(
        `${MODE_FLAG} is repeated, so the order of ${quote(modes.join())} depends on kubeadm's release`,
      ),
    };
  }
  return {
    ...chain,
    authorizers: modes.map((type) => ({
      type,
      failurePolicy: type === 'Webhook' ? 'NoOpinion' : undefined,
      conditions: [],
      path,
    })),
  };
}

function chainInFile(file: Manifest): AuthorizerChain {
  const authorizers = itemsOf(file.body.authorizers)
    .map(fieldsOf)
    .map(({ type, name, webhook }, index) => ({
      type: stringOf(type) ?? '',
      name: stringOf(name),
      failurePolicy: stringOf(fieldsOf(webhook).failurePolicy),
      conditions: itemsOf(fieldsOf(webhook).matchConditions).map(
        (condition) => stringOf(fieldsOf(condition).expression) ?? '',
      ),
      path: ['authorizers', index],
    }));
  return { subject: file, source: file, path: ['authorizers'], authorizers };
}
