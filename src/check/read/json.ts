import { BadInput, Document, offsetAt, Path, Position, repeatedKey, tooDeep } from './document';
import { LIMITS } from './limits';
import { lineFinder } from '../../core/lines';
import { quote } from '../../core/text';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
const TOKEN = new RegExp(`${STRING.source}|[{}[\\],]|[^\\s"{}[\\],:]+|"[^]*`, 'g');

/** Throws a SyntaxError for text that is not JSON. Lines are found only when one is asked for. */
export function parseJson(text: string): Document {
  const value: unknown = JSON.parse(text);
  const lineAt = lineFinder(text);
  // JSON.parse keeps the last of two equal keys and says nothing.
  if (countKeys(value, 1) !== text.replace(STRING, '').split(':').length - 1) requireNoConflict(text, lineAt);

  let root: Position | undefined;
  return { value, lineOf: (path: Path) => lineAt(offsetAt(root ??= positionsIn(text), path)) };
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
  const words = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&').toLowerCase() : 'invalid symbol';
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
  const members = Object.values(value);
  let count = Array.isArray(value) ? 0 : members.length;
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

/** For valid JSON only, which is why one regular expression can stand in for a parser that takes longer to load than to run. */
function positionsIn(text: string): Position {
  const top: Position = { offset: 0, members: new Map() };
  const open = [{ parent: top, isList: true }];
  let keyed: Position | undefined;
  for (const { 0: token, index: offset } of text.matchAll(TOKEN)) {
    const { parent, isList } = open[open.length - 1];
    if (token === ',') continue;
    if (token === '}' || token === ']') {
      open.pop();
    } else if (!isList && !keyed) {
      parent.members!.set(token.includes('\\') ? JSON.parse(token) : token.slice(1, -1), keyed = { offset });
    } else {
      const position = keyed ?? { offset };
      keyed = undefined;
      if (isList) parent.members!.set(parent.members!.size, position);
      if (token === '{' || token === '[') {
        position.members = new Map();
        open.push({ parent: position, isList: token === '[' });
      }
    }
  }
  return top.members!.get(0)!;
}
