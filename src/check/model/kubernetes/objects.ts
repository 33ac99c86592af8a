import { dirname, relative } from 'node:path';
import { fieldOf } from './field';
import { Manifest } from '../../read/inputs';
import { groupBy, keyOf } from '../aws/catalog';
import { identityOf, isAbsent, Maybe } from '../values';

/** The API groups of the kinds that are read. Other projects use the same names, as Knative does for its Service. */
const API_GROUPS = {
  Service: [''],
  Ingress: ['networking.k8s.io', 'extensions'],
  IngressClass: ['networking.k8s.io'],
  IngressClassParams: ['elbv2.k8s.aws', 'eks.amazonaws.com'],
  TargetGroupBinding: ['elbv2.k8s.aws', 'eks.amazonaws.com'],
  Gateway: ['gateway.networking.k8s.io'],
  GatewayClass: ['gateway.networking.k8s.io'],
  LoadBalancerConfiguration: ['gateway.k8s.aws'],
  GlobalAccelerator: ['aga.k8s.aws'],
  MutatingWebhookConfiguration: ['admissionregistration.k8s.io'],
};

export type Kind = keyof typeof API_GROUPS;

export function apiGroupOf({ apiVersion }: Pick<Manifest, 'apiVersion'>): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** Equal for the manifests of one cluster. Files do not say which cluster they are for, and share one. */
export function clusterKeyOf({ appliedBy }: Manifest): string {
  return appliedBy ? keyOf(appliedBy.properties.ClusterName) : '';
}

/** Equal for manifests that are surely applied together. Two folders may be two environments. */
export function neighbourhoodOf(manifest: Manifest): string {
  return manifest.appliedBy ? clusterKeyOf(manifest) : dirname(manifest.location.file);
}

export function namespaceOf(manifest: Manifest): Maybe {
  return fieldOf(manifest, 'metadata', 'namespace').value;
}

export function objectNameOf(manifest: Manifest): Maybe {
  return fieldOf(manifest, 'metadata', 'name').value;
}

/** Whether a cluster that has the first surely has the second, as an object of its own. */
export function comesWith(manifest: Manifest, other: Manifest): boolean {
  const nameOf = (each: Manifest) => identityOf([each.kind, namespaceOf(each) ?? null, objectNameOf(each) ?? null]);
  return (
    !other.appliedBy?.condition &&
    neighbourhoodOf(manifest) === neighbourhoodOf(other) &&
    nameOf(manifest) !== nameOf(other)
  );
}

/** Whether shared settings lie in a file that is neither beside the manifest nor in a folder above it, and so may be another environment's. */
export function isDistant(manifest: Manifest, settings: Manifest): boolean {
  return (
    !manifest.appliedBy &&
    !settings.appliedBy &&
    relative(neighbourhoodOf(settings), neighbourhoodOf(manifest)).startsWith('..')
  );
}

/** Manifests of which one is wanted: the one that is closest to whoever asks. */
export class Choice {
  private readonly indexes: Map<string, Manifest[]>[] = [];

  constructor(private readonly all: readonly Manifest[]) {}

  /** None if several are equally close, or all belong to other clusters. */
  closestTo(asker: Manifest): Manifest | undefined {
    const [only, second] = this.all;
    if (!second) {
      return only && (!only.appliedBy || !asker.appliedBy || clusterKeyOf(only) === clusterKeyOf(asker))
        ? only
        : undefined;
    }
    const fileOf = (manifest: Manifest) => `${clusterKeyOf(manifest)} ${manifest.location.file}`;
    for (const [level, keyFor] of [fileOf, neighbourhoodOf, clusterKeyOf].entries()) {
      const found = (this.indexes[level] ??= groupBy(this.all, keyFor)).get(keyFor(asker));
      if (found) return found.length === 1 ? found[0] : undefined;
    }
    return undefined;
  }

  get isAmbiguous(): boolean {
    return this.all.length > 1;
  }
}

const NO_CHOICE = new Choice([]);

/** The Kubernetes objects of the input, indexed so that no look-up scans them. */
export class Objects {
  private readonly byKind: Map<string, Manifest[]>;
  private readonly byName = new Map<Kind, Map<string, Choice>>();

  constructor(manifests: readonly Manifest[]) {
    const isRead = (each: Manifest) =>
      Object.hasOwn(API_GROUPS, each.kind) && API_GROUPS[each.kind as Kind].includes(apiGroupOf(each));
    this.byKind = groupBy(manifests.filter(isRead), ({ kind }) => kind);
  }

  ofKind(...kinds: Kind[]): readonly Manifest[] {
    return kinds.flatMap((kind) => this.byKind.get(kind) ?? []);
  }

  /** An object that leaves its namespace to kubectl is taken to be in whichever is asked for. */
  named(kind: Kind, name: Maybe, namespace?: Maybe): Choice {
    let index = this.byName.get(kind);
    if (!index) {
      const isNamespaced = kind === 'Service' || kind === 'LoadBalancerConfiguration';
      const groups = groupBy(this.ofKind(kind), (each) =>
        identityOf([objectNameOf(each) ?? null, (isNamespaced && namespaceOf(each)) || null]),
      );
      this.byName.set(kind, (index = new Map([...groups].map(([key, group]) => [key, new Choice(group)]))));
    }
    if (isAbsent(name)) return NO_CHOICE;
    return index.get(identityOf([name, namespace ?? null])) ?? index.get(identityOf([name, null])) ?? NO_CHOICE;
  }
}
