import { cached } from '../../collections';
import { Data, hasPlaceholder, isList, isMapping, isUnresolved, Unknown } from '../../model/data';
import { Text, TextMap } from '../../model/kubernetes';
import { Cursor, Notation } from '../cursor';
import { Manifest } from '../manifest';

const NOTATION: Notation = {
  propertyName(path) {
    if (path[1] === 'annotations' && path.length > 2) return String(path[2]);
    const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    return steps.join('').slice(1);
  },
  interpret: (written) => (isList(written) ? written.map(unlessPlaceholder) : unlessPlaceholder(written ?? null)),
};

function unlessPlaceholder(value: Data): Data {
  return typeof value === 'string' && hasPlaceholder(value)
    ? new Unknown({ kind: 'placeholder', text: value }, value)
    : value;
}

export function cursorOn({ subject, body }: Manifest): Cursor {
  return new Cursor(NOTATION, subject, [], body);
}

/** The items of a list. An unknown list counts as one unknown item, and any other value as none. */
export function itemsIn(list: Cursor): Cursor[] {
  if (isList(list.written)) return list.written.map((_, index) => list.at(index));
  return isUnresolved(list.written) ? [list] : [];
}

export function textMap(mapping: Cursor, get = (key: string) => mapping.at(key).text()): TextMap {
  return { ...mapping.field, keys: isMapping(mapping.written) ? Object.keys(mapping.written) : [], get };
}

/** The API server stores a null annotation as empty text. */
export function annotationMap(annotations: Cursor): TextMap {
  const { written } = annotations;
  const fields = new Map<string, Text>();
  const read = (key: string) =>
    (isMapping(written) && written[key] === null ? annotations.at(key).holding('') : annotations.at(key)).text();
  return textMap(annotations, (key) => cached(fields, key, () => read(key)));
}
