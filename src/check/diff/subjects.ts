import { Both, KeyOf, pairBy, Pairing, pairInOrder } from './pair';
import { Model } from '../model';
import { groupBy } from '../model/aws/catalog';
import { Endpoint } from '../model/endpoint';
import { at, identityOf, isAbsent, Maybe } from '../model/values';
import { Inputs, Manifest, Resource, Subject } from '../read/inputs';

export function isResource(subject: Subject): subject is Resource {
  return 'logicalId' in subject;
}

export function isManifest(subject: Subject): subject is Manifest {
  return 'body' in subject;
}

/** What CloudFormation knows a resource by. */
export function placeOf({ stack, logicalId }: Resource): string {
  return `${stack}\n${logicalId}`;
}

/** What the API server knows an object by. */
export function objectKeyOf({ apiVersion, kind, body }: Manifest): string {
  const group = apiVersion.slice(0, apiVersion.lastIndexOf('/') + 1);
  return identityOf([
    group,
    kind,
    at(body, 'metadata', 'namespace') ?? 'default',
    at(body, 'metadata', 'name') ?? body.clusterName ?? null,
  ]);
}

/** The name that a resource was given, which no other of its type can have. */
export function physicalNameOf({ properties }: Resource): Maybe {
  return properties.Name ?? properties.LoadBalancerName ?? properties.GroupName;
}

/**
 * Finds what each subject of OLD becomes, and gives it the ID that it has in NEW.
 * Sources and findings are worded with those IDs, so this comes before any model is built.
 */
export function matchSubjects({ before, after }: Both<Inputs>): Map<Subject, Subject> {
  const resources = pairBy(before.resources, after.resources, placeOf);
  const within = (place: KeyOf<Manifest>) => (manifest: Manifest) => `${objectKeyOf(manifest)} ${place(manifest)}`;
  const certain = pairBy(
    before.manifests,
    after.manifests,
    objectKeyOf,
    within(({ appliedBy }) => appliedBy && placeOf(appliedBy)),
    // The same object for several clusters or environments, told apart by ever more of the path.
    ...[1, 2, 3, 4].map((depth) => within(({ location }) => location.file.split(/[\\/]/).slice(-depth).join('/'))),
  );
  const rest = pairInOrder(certain.removed, certain.added, objectKeyOf);

  const pairs: Both<Subject>[] = [...resources.pairs, ...certain.pairs, ...rest.pairs];
  const taken = new Set(pairs.map((pair) => pair.after.id));
  const rename = (subject: Subject, id: string) => Object.assign(subject, { id });
  for (const pair of pairs) rename(pair.before, pair.after.id);
  for (const subject of [...resources.removed, ...rest.removed]) {
    if (taken.has(subject.id)) rename(subject, `${subject.id} (old)`);
  }
  return new Map(pairs.map((pair) => [pair.before, pair.after]));
}

/** A cluster, a load balancer or a Kubernetes object, with its endpoints. */
export interface Owner {
  readonly subject: Subject;
  readonly endpoints: readonly Endpoint[];
}

function ownersOf({ aws, endpoints }: Model): Owner[] {
  const owners = new Map<Subject, Endpoint[]>(aws.loadBalancers.map(({ resource }) => [resource, []]));
  for (const own of groupBy(endpoints, ({ subject }) => subject.id).values()) owners.set(own[0].subject, own);
  return [...owners].map(([subject, own]) => ({ subject, endpoints: own }));
}

/** Pairs the owners that stay, and then those of which one evidently takes the other's place. */
export function pairOwners(models: Both<Model>, successors: ReadonlyMap<Subject, Subject>): Pairing<Owner> {
  const staying = new Set([...successors].flat());
  const ifNew =
    (keyOf: (subject: Subject, owner: Owner) => string | undefined): KeyOf<Owner> =>
    (owner) => {
      const key = staying.has(owner.subject) ? undefined : keyOf(owner.subject, owner);
      return key === undefined ? undefined : `${typeOf(owner.subject)} ${key}`;
    };
  const shapeOf = ({ endpoints }: Owner) =>
    endpoints
      .map(({ kind, port }) => `${kind} ${port}`)
      .sort()
      .join();
  const sourcesOf = ({ endpoints }: Owner) =>
    endpoints
      .map(({ sources }) => sources.addresses.toStrings())
      .sort()
      .join();
  const stackOf = (subject: Subject) => (isResource(subject) ? subject.stack : undefined);
  return pairBy(
    ownersOf(models.before),
    ownersOf(models.after),
    ({ subject }) => (staying.has(subject) ? `${typeof stackOf(subject)} ${subject.id}` : undefined),
    ifNew(({ id }) => id),
    ifNew((subject) =>
      isResource(subject) && !isAbsent(physicalNameOf(subject)) ? identityOf(physicalNameOf(subject)) : undefined,
    ),
    ifNew((_, owner) => `${shapeOf(owner)} ${sourcesOf(owner)}`),
    ifNew((subject, owner) => stackOf(subject) && `${stackOf(subject)} ${shapeOf(owner)}`),
    ifNew(stackOf),
  );
}

function typeOf(subject: Subject): string {
  return isResource(subject) ? subject.type : (subject as Manifest).kind;
}
