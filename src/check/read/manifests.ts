import { Acknowledgement, Fields, Location, Manifest, Resource } from './inputs';
import { ACKNOWLEDGED_ANNOTATION_PREFIX } from '../../core/acknowledgement';
import { entriesOf, member, Path, textAt } from '../sources/documents/document';

/** Where a document's objects come from. */
export interface ManifestOrigin {
  /** Text whose comments may hold acknowledgements. */
  readonly source?: string;
  readonly appliedBy?: Resource;
  locate(path: Path): Location;
  /** Called for a member of a list that is no object. */
  reject(path: Path): void;
}

export function isManifest(value: unknown): boolean {
  return textAt(value, 'apiVersion') !== undefined && textAt(value, 'kind') !== undefined;
}

/** The objects in a value: itself, or the members of a List or an array. */
export function manifestsIn(value: unknown, origin: ManifestOrigin, path: Path = []): Manifest[] {
  if (value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => manifestsIn(item, origin, [...path, index]));
  if (!isManifest(value)) {
    origin.reject(path);
    return [];
  }

  const body = value as Fields & { apiVersion: string; kind: string };
  const { apiVersion, kind } = body;
  if (kind.endsWith('List') && Array.isArray(body.items)) {
    // The API server leaves these two out of the members of a ServiceList.
    const items =
      kind === 'List'
        ? body.items
        : body.items.map((item) => ({ apiVersion, kind: kind.slice(0, -'List'.length), ...item }));
    return manifestsIn(items, origin, [...path, 'items']);
  }

  const { appliedBy } = origin;
  return [
    {
      id: [appliedBy?.id, kind, textAt(body, 'metadata', 'namespace'), textAt(body, 'metadata', 'name')]
        .filter(Boolean)
        .join('/'),
      apiVersion,
      kind,
      body,
      appliedBy,
      declared: appliedBy?.declared,
      declaration: appliedBy?.declaration,
      acknowledgements: [
        ...annotated(body),
        ...(path.length === 0 ? commented(origin.source) : []),
        ...(appliedBy?.acknowledgements ?? []),
      ],
      get location() {
        return origin.locate(path);
      },
      locate: (...field) => origin.locate([...path, ...field]),
    },
  ];
}

function annotated(body: Fields): Acknowledgement[] {
  return entriesOf(member(body, 'metadata', 'annotations'))
    .filter(([key]) => key.startsWith(ACKNOWLEDGED_ANNOTATION_PREFIX))
    .map(([key, reason]) => ({
      rule: key.slice(ACKNOWLEDGED_ANNOTATION_PREFIX.length),
      reason: typeof reason === 'string' ? reason : '',
    }));
}

/** kubeadm's documents have no annotations, so there the same line is a comment. */
function commented(source = ''): Acknowledgement[] {
  if (!source.includes(ACKNOWLEDGED_ANNOTATION_PREFIX)) return [];
  const start = `# ${ACKNOWLEDGED_ANNOTATION_PREFIX}`;
  return source
    .split('\n')
    .filter((line) => line.startsWith(start))
    .map((line) => {
      const [rule, ...reason] = line.slice(start.length).split(':');
      return { rule: rule.trim(), reason: reason.join(':').trim() };
    });
}
