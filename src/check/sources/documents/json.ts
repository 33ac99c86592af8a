import { BadInput, Document, offsetAt, Path, Position, repeatedKey, tooDeep } from './document';
import { LIMITS } from './limits';
import { lineFinder } from '../../../core/lines';
import { quote } from '../../../core/text';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
const TOKEN = new RegExp(`${STRING.source}|[{}[\\],]|[^\\s"{}[\\],:]+|"[^]*`, 'g');
// The count is bounded so that a long flat list cannot fill the expression's stack.
const UP_TO_BRACKET = new RegExp(`(?:[^"{}[\\]]+|${STRING.source}){0,256}[{}[\\]]?`, 'y');

/** Throws a SyntaxError for text that is not JSON. Lines are found only when one is asked for. */
export function parseJson(text: string): Document {
  const value: unknown = JSON.parse(text);
  const lineAt = lineFinder(text);
  // JSON.parse keeps the last of two equal keys and says nothing.
  if (countKeys(value, 1) !== text.replace(STRING, '').split(':').length - 1) requireNoConflict(text, lineAt);

  let root: Position | undefined;
  return {
    value,
    lineOf: (path: Path) => lineAt(offsetAt((root ??= new JsonPosition(text, text.search(/\S/))), path)),
  };
}

/** Objects one after another, as jq writes them and kubectl reads them. Throws a SyntaxError for anything else. */
export function parseJsonStream(text: string): Document[] {
  const lineAt = lineFinder(text);
  const documents: Document[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{' && depth++ === 0) start = index;
    if (depth === 0) throw new SyntaxError();
    if (token !== '}' || --depth > 0) continue;
    const linesBefore = lineAt(start) - 1;
    try {
      const { value, lineOf } = parseJson(text.slice(start, index + 1));
      documents.push({ value, lineOf: (path) => linesBefore + lineOf(path)! });
    } catch (error) {
      throw error instanceof BadInput ? new BadInput(error.message, error.fix, linesBefore + (error.line ?? 1)) : error;
    }
  }
  if (depth > 0) throw new SyntaxError();
  return documents;
}

/** Says where and why a text is not JSON. */
export function jsonFault(text: string): BadInput {
  const { parseTree, printParseErrorCode } = jsonc();
  const errors: import('jsonc-parser').ParseError[] = [];
  try {
    parseTree(text, errors, { disallowComments: true });
  } catch (error) {
    if (error instanceof RangeError) return tooDeep();
    throw error;
  }
  const [first] = errors;
  const words = first
    ? printParseErrorCode(first.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase()
    : 'invalid symbol';
  const offset = first?.offset ?? 0;
  const near = text.slice(offset, offset + 40).split('\n')[0];
  return new BadInput(
    `The file is not valid JSON: ${words} ${near ? `at ${quote(near)}` : 'at the end'}.`,
    'Correct it there. JSON has no comments and no trailing commas, and its quotes are straight and double.',
    lineFinder(text)(offset),
  );
}

function jsonc(): typeof import('jsonc-parser') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('jsonc-parser');
}

function countKeys(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > LIMITS.nesting) throw tooDeep();
  const members = Array.isArray(value) ? value : Object.values(value);
  let count = members === value ? 0 : members.length;
  for (let index = 0; index < members.length; index++) {
    if (typeof members[index] === 'object') count += countKeys(members[index], depth + 1);
  }
  return count;
}

function requireNoConflict(text: string, lineAt: (offset: number) => number): void {
  const open: Map<string, string>[] = [];
  const starts: { key: string; offset: number }[] = [];
  const close = (end: number) => {
    if (starts.length < open.length) return;
    const { key, offset } = starts.pop()!;
    const written = text.slice(offset, end).replace(/[\s,]+$/, '');
    const keys = open.at(-1)!;
    if ((keys.get(key) ?? written) !== written) throw repeatedKey(quote(key), lineAt(offset));
    keys.set(key, written);
  };
  jsonc().visit(text, {
    onObjectBegin: (offset) => {
      if (open.push(new Map()) > LIMITS.nesting) throw tooDeep(lineAt(offset));
    },
    onObjectProperty: (key, offset) => {
      close(offset);
      starts.push({ key, offset });
    },
    onObjectEnd: (offset) => {
      close(offset);
      open.pop();
    },
  });
}

/** For valid JSON only, which is why regular expressions can stand in for a parser that takes longer to load than to run. */
class JsonPosition implements Position {
  private known?: Map<string | number, Position>;

  /** A member of an object starts at its key. */
  constructor(
    private readonly text: string,
    readonly offset: number,
    private readonly valueOffset = offset,
  ) {}

  /** Found one level at a time, since most lines are never asked for. */
  get members(): Map<string | number, Position> | undefined {
    return (this.known ??= '{['.includes(this.text[this.valueOffset])
      ? membersAt(this.text, this.valueOffset)
      : undefined);
  }
}

function membersAt(text: string, start: number): Map<string | number, Position> {
  const members = new Map<string | number, Position>();
  const tokens = new RegExp(TOKEN);
  tokens.lastIndex = start + 1;
  let key: { name: string; offset: number } | undefined;
  for (;;) {
    const { 0: token, index } = tokens.exec(text)!;
    if (token === '}' || token === ']') return members;
    if (token === ',') continue;
    if (text[start] === '{' && !key) {
      key = { name: JSON.parse(token), offset: index };
      continue;
    }
    members.set(key?.name ?? members.size, new JsonPosition(text, key?.offset ?? index, index));
    key = undefined;
    if (token === '{' || token === '[') tokens.lastIndex = endOfNested(text, index);
  }
}

function endOfNested(text: string, start: number): number {
  UP_TO_BRACKET.lastIndex = start + 1;
  for (let depth = 1; depth > 0;) {
    UP_TO_BRACKET.test(text);
    const last = text[UP_TO_BRACKET.lastIndex - 1];
    if (last === '{' || last === '[') depth++;
    else if (last === '}' || last === ']') depth--;
  }
  return UP_TO_BRACKET.lastIndex;
}
