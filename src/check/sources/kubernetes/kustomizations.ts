import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy, unique } from '../../collections';
import { subjectAt, Unread } from '../../model/subject';
import { Unit } from '../../model/unit';
import { member, textAt } from '../documents/document';
import { Input } from '../input';
import { newUnit } from '../units';

const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const RESOURCE_LISTS = ['resources', 'bases', 'components'];
const PATCH_LISTS = ['patches', 'patchesStrategicMerge', 'patchesJson6902'];
const OTHER_CHANGES = ['replacements', 'commonAnnotations', 'helmCharts'];
const ABOUT_ENDPOINTS =
  /\bkind"?:\s*[\\"']*(Service\b|Ingress|Gateway)|load-?balancer|alb\.ingress\.|internet-facing|inboundCIDRs|sourceRanges/i;

/** The kustomizations in the walked folders. They are not rendered, but they tell which files are applied together. */
export class Kustomizations {
  /** The files and folders that each lists, by its folder. All paths are absolute. */
  private readonly listedBy = new Map<string, string[]>();

  constructor(private readonly input: Input) {}

  /** Reads a folder's kustomization, if it has one. Returns it as unread if it may change an endpoint. */
  read(folder: string, entries: ReadonlySet<string>): Unread | undefined {
    const { input } = this;
    const name = FILE_NAMES.find((each) => entries.has(each));
    const file = name && join(folder, name);
    if (!file || !input.isFirstVisit(file)) return undefined;

    const kustomization = input.parseFile(file)?.value;
    const listed = (lists: string[]) => lists.flatMap((list) => member(kustomization, list) ?? []);
    const resources = listed(RESOURCE_LISTS).filter((path) => typeof path === 'string');
    this.listedBy.set(resolve(folder), unique(resources.map((path) => resolve(folder, path))));

    const patchFiles = listed(PATCH_LISTS)
      .flatMap((patch) => (typeof patch === 'string' ? patch : (textAt(patch, 'path') ?? [])))
      .map((path) => join(folder, path))
      .filter(existsSync);
    // A patch is no whole object, and must not be read as one.
    for (const path of patchFiles) input.isFirstVisit(path);

    const changes = [
      JSON.stringify(listed([...PATCH_LISTS, ...OTHER_CHANGES])),
      ...patchFiles.map((path) => input.readText(path)),
    ].join('\n');
    if (!ABOUT_ENDPOINTS.test(changes.replaceAll('\\n', '\n'))) return undefined;
    return {
      subject: subjectAt(folder, { file }),
      fingerprint: `kustomization ${changes}`,
      cause: 'This kustomization changes Services, Ingresses or Gateways, and they are judged without its changes.',
      fix: 'Render it: kubectl kustomize FOLDER | kube-perimeter check -',
    };
  }

  /**
   * Makes the function that gives the unit of a file that a kustomization lists.
   * What only one lists belongs to that one's unit. What several list is a unit of its own, and a base of each of theirs.
   */
  unitFinder(): (file: string) => Unit | undefined {
    const listings = [...this.listedBy].flatMap(([folder, paths]) => paths.map((path) => ({ folder, path })));
    const listersOf = groupBy(listings, ({ path }) => path);
    const units = new Map<string, ReturnType<typeof newUnit>>();
    const unitOf = (path: string): ReturnType<typeof newUnit> => {
      if (!units.has(path)) {
        // Set first, so that a circle of kustomizations ends here.
        units.set(path, newUnit(true));
        const listers = listersOf.get(path) ?? [];
        if (listers.length === 1) units.set(path, unitOf(listers[0].folder));
      }
      return units.get(path)!;
    };

    for (const { folder, path } of listings) {
      if (unitOf(path) !== unitOf(folder)) unitOf(folder).bases.add(unitOf(path));
    }
    for (const { bases } of new Set(units.values())) {
      // A set's loop also visits what is added to it, so this reaches the bases of bases.
      for (const base of bases) for (const further of base.bases) bases.add(further);
    }
    return (file) => units.get(resolve(file));
  }
}
