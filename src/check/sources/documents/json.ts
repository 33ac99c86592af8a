import { createScanner, JSONScanner, printParseErrorCode, visit } from 'jsonc-parser';
import {
  Ambiguity,
  BadInput,
  Document,
  isForKubectl,
  offsetAt,
  Path,
  Position,
  repeatedKey,
  tooDeep,
} from './document';
import { refuseTooManyDocuments } from './document-limit';
import { LIMITS } from './limits';
import { lineFinder } from '../../../core/lines';
import { matchesMoreThan, quote } from '../../../core/text';

/** Any quote but one that is plainly escaped. */
const QUOTE = /"(?<![^\\]\\")/;

/** Throws a SyntaxError for text that is not JSON. Lines are found only when one is asked for. */
export function parseJson(text: string, firstLine = 1): Document {
  const value: unknown = JSON.parse(text);
  const lineInText = lineFinder(text);
  const lineAt = (offset: number) => firstLine - 1 + lineInText(offset);
  // JSON.parse silently drops the first of two equal keys. The slow search is needed only if some string went missing.
  const mayHaveDroppedKey = matchesMoreThan(2 * countStrings(value, 1), QUOTE, text);
  const ambiguity = mayHaveDroppedKey ? firstRepeatedKey(text, lineAt) : undefined;
  if (ambiguity && !isForKubectl(value)) throw ambiguity;

  const root = new JsonPosition(text, text.search(/\S/));
  return { value, ambiguity, lineOf: (path: Path) => lineAt(offsetAt(root, path)) };
}

/** Objects one after another, as jq writes them and kubectl reads them. Throws a SyntaxError for anything else. */
export function parseJsonStream(text: string): Document[] {
  const lineAt = lineFinder(text);
  const scanner = createScanner(text, true);
  const documents: Document[] = [];
  for (let start = skipSpace(text, 0); start < text.length; start = skipSpace(text, scanner.getPosition())) {
    if (text[start] !== '{') throw new SyntaxError('Not a stream of objects');
    refuseTooManyDocuments(documents.length + 1);
    scanner.setPosition(start);
    scanner.scan();
    skipValue(scanner, text);
    documents.push(parseJson(text.slice(start, scanner.getPosition()), lineAt(start)));
  }
  return documents;
}

function skipSpace(text: string, offset: number): number {
  const space = /\s*/y;
  space.lastIndex = offset;
  space.test(text);
  return space.lastIndex;
}

/** Says where and why a text is not JSON, which the messages of JSON.parse do not on every version of Node. */
export function jsonFault(text: string): BadInput {
  const faultAt = (offset: number, cause: string) => {
    const [near] = text.slice(offset, offset + 40).split('\n');
    return new BadInput(
      `The file is not valid JSON: ${cause} ${near ? `at ${quote(near)}` : 'at the end'}.`,
      'Correct it there. JSON has no comments and no trailing commas, and its quotes are straight and double.',
      lineFinder(text)(offset),
    );
  };
  try {
    visit(
      text,
      {
        onError: (code, offset) => {
          throw faultAt(offset, asWords(printParseErrorCode(code)));
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof BadInput) return error;
    if (error instanceof RangeError) return tooDeep();
    throw error;
  }
  return faultAt(0, 'invalid symbol');
}

/** "ValueExpected" becomes "value expected". */
function asWords(name: string): string {
  return name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** Counts the keys and strings at every level, and refuses a value that is nested past the limit. */
function countStrings(value: unknown, depth: number): number {
  if (typeof value === 'string') return 1;
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > LIMITS.nesting) throw tooDeep();
  const members = Array.isArray(value) ? value : Object.values(value);
  let count = Array.isArray(value) ? 0 : members.length;
  for (const member of members) count += countStrings(member, depth + 1);
  return count;
}

interface OpenObject {
  /** The text of each member so far, by its key. */
  readonly written: Map<string, string>;
  current?: { readonly key: string; readonly offset: number };
}

/** A member that is repeated letter for letter passes. */
function firstRepeatedKey(text: string, lineAt: (offset: number) => number): Ambiguity | undefined {
  let first: Ambiguity | undefined;
  const open: OpenObject[] = [];
  const endMember = ({ written, current }: OpenObject, end: number) => {
    if (!current) return;
    const member = text.slice(current.offset, end).trimEnd();
    const withoutComma = member.endsWith(',') ? member.slice(0, -1).trimEnd() : member;
    const earlier = written.get(current.key);
    if (earlier !== undefined && earlier !== withoutComma) {
      first ??= repeatedKey(current.key, lineAt(current.offset));
    }
    written.set(current.key, withoutComma);
  };
  const begin = (offset: number) => {
    open.push({ written: new Map() });
    if (open.length > LIMITS.nesting) throw tooDeep(lineAt(offset));
  };
  visit(text, {
    onObjectBegin: begin,
    onObjectProperty: (key, offset) => {
      const object = open.at(-1)!;
      endMember(object, offset);
      object.current = { key, offset };
    },
    onObjectEnd: (offset) => endMember(open.pop()!, offset),
    // A value that JSON.parse dropped may be nested deeper than the limit.
    onArrayBegin: begin,
    onArrayEnd: () => open.pop(),
  });
  return first;
}

/** A place in valid JSON. Its members are found one level at a time, since most lines are never asked for. */
class JsonPosition implements Position {
  private found?: Map<string | number, Position>;

  /** @param offset for a member of an object, that of its key */
  constructor(
    private readonly text: string,
    readonly offset: number,
    private readonly valueOffset = offset,
  ) {}

  get members(): Map<string | number, Position> {
    return (this.found ??= membersAt(this.text, this.valueOffset));
  }
}

function membersAt(text: string, start: number): Map<string | number, Position> {
  const members = new Map<string | number, Position>();
  if (!isOpening(text[start])) return members;

  const scanner = createScanner(text, true);
  scanner.setPosition(start + 1);
  while (!isClosing(nextToken(scanner, text))) {
    const offset = scanner.getTokenOffset();
    if (text[offset] === ',') continue;
    let key: string | number = members.size;
    if (text[start] === '{') {
      key = scanner.getTokenValue();
      scanner.scan(); // The colon.
      scanner.scan(); // The start of the value.
    }
    members.set(key, new JsonPosition(text, offset, scanner.getTokenOffset()));
    skipValue(scanner, text);
  }
  return members;
}

/** Moves from the first token of a value to its last, or to the end of the text. */
function skipValue(scanner: JSONScanner, text: string): void {
  let depth = isOpening(text[scanner.getTokenOffset()]) ? 1 : 0;
  while (depth > 0 && scanner.getPosition() < text.length) {
    const token = nextToken(scanner, text);
    if (isOpening(token)) depth++;
    if (isClosing(token)) depth--;
  }
}

/** Moves to the next token, and gives its first character. */
function nextToken(scanner: JSONScanner, text: string): string {
  scanner.scan();
  return text[scanner.getTokenOffset()];
}

function isOpening(character: string): boolean {
  return character === '{' || character === '[';
}

function isClosing(character: string): boolean {
  return character === '}' || character === ']';
}
