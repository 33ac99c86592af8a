import { bearingOfManifests } from './bearing';
import { describeClusterWork } from './descriptions';
import { Kustomizations } from './kustomizations';
import { adaptObject, OBJECT_KINDS } from './objects';
import { unreadGateways } from './other-gateways';
import { withPatches } from './patches';
import { mayConfigureProxy } from './pods';
import { unreadObject, unreadPatch, unreadRelease, unrenderedChart } from './unread';
import { groupBy } from '../../collections';
import { splitNotRead } from '../../model/inventory';
import { FieldPath } from '../../model/subject';
import { Unit } from '../../model/unit';
import { Document } from '../documents/document';
import { Input } from '../input';
import { isManifest, kindFinder, Manifest, manifestsIn, unrecognised } from '../manifest';
import { signIn } from '../signs';
import { Bearing, NamedSubject, Part, Place, Reader, Source } from '../source';
import { newUnit } from '../units';

/** Kubernetes manifests: in files, and those that other formats apply. */
export const kubernetes: Source = {
  rules: [],
  open: (input) => new KubernetesReader(input),
  describe: describeClusterWork,
  fateOfRemoved: ({ type }) =>
    OBJECT_KINDS.includes(type) ? 'its load balancer goes when the object is deleted or pruned' : undefined,
};

const mayHoldEndpoints = kindFinder(OBJECT_KINDS);

class KubernetesReader implements Reader {
  private readonly kustomizations: Kustomizations;
  private readonly unread: Part[] = [];

  constructor(private readonly input: Input) {
    this.kustomizations = new Kustomizations(input);
  }

  takeFolder(folder: string, entries: ReadonlySet<string>, unit: Unit): boolean {
    const isChart = entries.has('Chart.yaml');
    if (isChart) this.unread.push({ unit, model: { unread: [unrenderedChart(folder)] } });
    return isChart;
  }

  enterFolder(folder: string, entries: ReadonlySet<string>): void {
    this.kustomizations.read(folder, entries);
  }

  mayConcern(text: string): boolean {
    if (!text.includes('apiVersion')) return false;
    if (mayConfigureProxy(text)) return true;
    return mayHoldEndpoints(text) || bearingOfManifests(text) !== undefined || signIn(text) !== undefined;
  }

  bearingOf(text: string): Bearing | undefined {
    return bearingOfManifests(text);
  }

  recognises({ value }: Document): boolean {
    return [value].flat().some(isManifest);
  }

  take(document: Document, place: Place): void {
    const locate = (path: FieldPath) => ({ file: place.file, line: document.lineOf(path) });
    const reject = (path: FieldPath) => this.input.problems.push(unrecognised(locate(path)));
    for (const manifest of manifestsIn(document.value, { ...place, source: document.source, locate, reject })) {
      this.input.clusterWork.manifests.push(manifest);
    }
  }

  link(): NamedSubject[] {
    return this.input.clusterWork.manifests.map(({ subject, file }) => {
      const longerId = `${file}:${subject.id}`;
      return { subject, longerIds: () => [longerId] };
    });
  }

  build(): Part[] {
    const { clusterWork, units } = this.input;
    const listingUnitOf = this.kustomizations.unitFinder();
    const unitOf = ({ file, unit, subject }: Manifest) => {
      const isFoundInFolder = !subject.appliedBy && !this.input.isNamed(file);
      return (isFoundInFolder ? listingUnitOf(file) : undefined) ?? units.resolve(unit);
    };

    const { manifests, unmatched } = withPatches(clusterWork);
    const gateways = unreadGateways(manifests);
    const objects = Array.from(groupBy(manifests, unitOf), ([unit, own]) => {
      const kubernetesObjects = own.flatMap((manifest) => adaptObject(manifest, unit, clusterWork) ?? []);
      const adapted = new Set(kubernetesObjects.map(({ subject }) => subject));
      const notReadIn = (manifest: Manifest) =>
        adapted.has(manifest.subject) ? gateways.get(manifest) : unreadObject(manifest);
      const model = {
        kubernetesObjects,
        subjects: own.map(({ subject }) => subject),
        inventory: own.map(({ subject, file }) => ({ subject, file, isJudged: adapted.has(subject) })),
        ...splitNotRead(own.flatMap((manifest) => notReadIn(manifest) ?? [])),
      };
      return { unit, model };
    });
    const patches = unmatched.map((patch) => ({ unit: patch.unit, model: splitNotRead([unreadPatch(patch)]) }));
    const releases = clusterWork.releases.map((release) => ({
      unit: release.unit,
      model: splitNotRead([unreadRelease(release)]),
    }));
    const kustomizations = { unit: newUnit(), model: splitNotRead(this.kustomizations.notRead()) };
    return [...objects, ...this.unread, kustomizations, ...patches, ...releases];
  }
}
