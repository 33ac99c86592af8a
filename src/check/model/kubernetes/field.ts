import { Setting, splitList, UNSETTLED } from '../../../core/controllers';
import { printable, quote } from '../../../core/text';
import { Manifest, Unknown, Value } from '../../read/inputs';
import { concatenate, Opaque } from '../../read/values';
import {
  at,
  hasPlaceholder,
  isAbsent,
  isFields,
  isList,
  isOpaque,
  listOf,
  Maybe,
  nameOf,
  partsOf,
  textOf,
} from '../values';

/** A place in a manifest, and what is written there, if anything. */
export interface Field {
  readonly manifest: Manifest;
  readonly path: readonly (string | number)[];
  readonly value: Maybe;
}

function unlessPlaceholder(value: Maybe): Maybe {
  return typeof value === 'string' && hasPlaceholder(value)
    ? new Unknown(`${quote(value)} is a placeholder`, value)
    : value;
}

/** Whatever lies inside an unsettled value is that same unsettled value. */
export function within(parent: Field, ...path: (string | number)[]): Field {
  let { value } = parent;
  for (const step of path) {
    value = unlessPlaceholder(isList(value) && typeof step === 'number' ? value[step] : at(value, String(step)));
  }
  return { manifest: parent.manifest, path: [...parent.path, ...path], value };
}

export function fieldOf(manifest: Manifest, ...path: (string | number)[]): Field {
  return within({ manifest, path: [], value: manifest.body }, ...path);
}

/** The items of a list. An unsettled list counts as one unsettled item. */
export function itemsIn(list: Field): Field[] {
  if (isList(list.value)) return list.value.map((_, index) => within(list, index));
  return isOpaque(list.value) ? [list] : [];
}

export function keysIn({ value }: Field): string[] {
  return isFields(value) ? Object.keys(value) : [];
}

/** The API server stores a null annotation as empty text. */
export function annotationOf(manifest: Manifest, key: string): Field {
  const all = fieldOf(manifest, 'metadata', 'annotations');
  const field = within(all, key);
  return isFields(all.value) && all.value[key] === null ? { ...field, value: '' } : field;
}

export function annotationKeysOf(manifest: Manifest): string[] {
  return keysIn(fieldOf(manifest, 'metadata', 'annotations'));
}

/** The annotations whose value is a number, a boolean, a list or a mapping. */
export function nonTextAnnotationsOf(manifest: Manifest): Field[] {
  return annotationKeysOf(manifest)
    .map((key) => annotationOf(manifest, key))
    .filter(({ value }) => typeof value !== 'string' && !isOpaque(value));
}

export function isSet(field: Field | undefined): field is Field {
  return field !== undefined && !isAbsent(field.value);
}

/** The items of a list field, or of an annotation that holds a comma list. */
export function entriesIn(field: Field | undefined): Value[] {
  if (!field) return [];
  if (isList(field.value)) {
    return itemsIn(field).flatMap(({ value }) => listOf(typeof value === 'string' ? value.trim() : value));
  }
  if (!(field.value instanceof Unknown && field.value.parts)) {
    return typeof field.value === 'string' ? splitList(field.value) : listOf(field.value);
  }
  const entries: (string | Opaque)[][] = [[]];
  for (const part of partsOf(field.value)) {
    const [first, ...rest] = typeof part === 'string' ? part.split(',').map((piece) => piece.trim()) : [part];
    entries.at(-1)!.push(first);
    for (const piece of rest) entries.push([piece]);
  }
  return entries.map(concatenate).filter((entry) => entry !== '');
}

export function hasEntries(field: Field | undefined): field is Field {
  return entriesIn(field).length > 0;
}

/** The value as the controller tables take it. */
export function settingOf(value: Maybe): Setting | undefined {
  return isAbsent(value) ? undefined : (textOf(value) ?? UNSETTLED);
}

/** What a message about `subject` calls the field. */
export function labelOf({ manifest, path }: Field, subject = manifest): string {
  const name =
    path[1] === 'annotations'
      ? String(path[2])
      : path
          .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
          .join('')
          .slice(1);
  return printable(manifest === subject ? name : `${name} of ${manifest.id}`);
}

/** "spec.scheme is "internal"". */
export function statement(field: Field, subject?: Manifest): string {
  return `${labelOf(field, subject)} is ${quote(nameOf(field.value))}`;
}
