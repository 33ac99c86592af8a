import { concatenate, Data, isUnresolved, partsOf, Unresolved, Written } from '../../../model/data';
import { parseJson } from '../../documents/json';

/** While the text is parsed, each unresolved part is its number between two Unicode noncharacters. */
const MARK = /\uFDD0(\d+)\uFDD1/;

/**
 * The value of JSON text that CDK joined from strings and references. Undefined if it cannot be read.
 *
 * @param interpret what a string in it stands for
 */
export function parseEmbedded(text: Written, interpret: (text: string) => Data = (each) => each): Written {
  if (typeof text !== 'string' && !isUnresolved(text)) return undefined;
  const unresolved: Unresolved[] = [];
  let isInString = false;
  const pieces = partsOf(text).map((part) => {
    if (isUnresolved(part)) {
      const mark = `\uFDD0${unresolved.push(part) - 1}\uFDD1`;
      return isInString ? mark : `"${mark}"`;
    }
    const quotes = part.replace(/\\./g, '').split('"').length - 1;
    if (quotes % 2 === 1) isInString = !isInString;
    return part;
  });

  const restore = (raw: unknown): Data => {
    if (typeof raw === 'string') {
      const value = concatenate(
        raw.split(MARK).map((piece, index) => (index % 2 === 0 ? piece : (unresolved[Number(piece)] ?? piece))),
      );
      return typeof value === 'string' ? interpret(value) : value;
    }
    if (typeof raw !== 'object' || raw === null) return raw as Data;
    return Array.isArray(raw)
      ? raw.map(restore)
      : Object.fromEntries(Object.entries(raw).map(([key, value]) => [key, restore(value)]));
  };

  let parsed: unknown;
  try {
    parsed = parseJson(pieces.join('')).value;
  } catch {
    return undefined;
  }
  return restore(parsed);
}
