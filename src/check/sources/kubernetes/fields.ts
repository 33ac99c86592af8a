import { cached } from '../../collections';
import { isList, isMapping, isUnresolved } from '../../model/data';
import { Text, TextMap } from '../../model/kubernetes';
import { Cursor } from '../cursor';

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
