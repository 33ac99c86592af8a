import { cached, groupBy, memoize } from '../../../collections';
import { identityOf, Mapping, nameOf } from '../../../model/data';
import { Manifest } from '../../manifest';
import { namespaceOf } from '../network-policies';

interface Labelled {
  readonly manifest: Manifest;
  readonly labels: Mapping;
}

/** Under each label's key, and under its key and value. */
const byLabel = memoize((all: readonly Labelled[]) => {
  const entries = all.flatMap((each) =>
    Object.entries(each.labels).flatMap(([key, value]) => [key, `${key}=${nameOf(value)}`].map((id) => ({ id, each }))),
  );
  return groupBy(entries, ({ id }) => id);
});

/** Objects by namespace and label, so that a selector does not scan them. */
export class LabelIndex {
  private readonly all: readonly Labelled[];
  private readonly byNamespace: Map<string | undefined, Labelled[]>;
  private readonly answers = new Map<string, Manifest[]>();

  /** @param labelsIn undefined for an object that is to be left out */
  constructor(manifests: readonly Manifest[], labelsIn: (manifest: Manifest) => Mapping | undefined) {
    this.all = manifests.flatMap((manifest) => {
      const labels = labelsIn(manifest);
      return labels ? { manifest, labels } : [];
    });
    this.byNamespace = groupBy(this.all, ({ manifest }) => namespaceOf(manifest));
  }

  /** Those beside `asker` that have all of these labels. The same question gets the same array. */
  having(wanted: Mapping, asker: Manifest): Manifest[] {
    const pairs = Object.entries(wanted).map(([key, value]) => [key, nameOf(value)]);
    const matchesIn = (some: readonly Labelled[]) => {
      const lists = pairs.map(([key, value]) => byLabel(some).get(`${key}=${value}`) ?? []);
      const [fewest] = lists.sort((a, b) => a.length - b.length);
      return (fewest?.map(({ each }) => each) ?? some)
        .filter(({ labels }) => pairs.every(([key, value]) => nameOf(labels[key]) === value))
        .map(({ manifest }) => manifest);
    };
    const question = identityOf({ wanted, namespace: namespaceOf(asker) });
    return cached(this.answers, question, () => this.beside(asker).flatMap(matchesIn));
  }

  /** Whether each of these labels is left open by one beside `asker`, or has the same value there. */
  mayHave(wanted: Mapping, asker: Manifest): boolean {
    return this.beside(asker).some((some) => {
      const index = byLabel(some);
      return Object.entries(wanted).every(
        ([key, value]) => index.has(`${key}=${nameOf(value)}`) || (index.get(key)?.length ?? 0) < some.length,
      );
    });
  }

  /** An object that leaves its namespace to kubectl or Kustomize may be in any. */
  private beside(asker: Manifest): (readonly Labelled[])[] {
    const own = namespaceOf(asker);
    const groups = own === undefined ? [this.all] : [own, undefined].map((each) => this.byNamespace.get(each) ?? []);
    return groups.filter((group) => group.length > 0);
  }
}
