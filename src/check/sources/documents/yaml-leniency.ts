// kubectl's parser takes some text that YAML forbids. This rewrites such text so that a strict parser reads it alike.
import { LIMITS } from './limits';

const QUOTED = String.raw`"(?:[^"\\\n]|\\.){0,1024}"|'(?:[^'\n]|''){0,1024}'`;
const PLAIN_KEY = String.raw`[^\s"'[{#|>](?:[^:#\n]|:(?=\S)|(?<=\S)#){0,1024}`;
const PROPERTIES = String.raw`(?:[&!]\S*[ \t]+){0,2}`;

/** The start of a line up to its value: the indentation and the dashes of lists, then any key, anchor and tag. */
const LINE_START = new RegExp(
  String.raw`( *(?:[-?:][ \t]+){0,100})${PROPERTIES}((?:${QUOTED}|${PLAIN_KEY})[ \t]*:(?=\s|$)[ \t]*)?${PROPERTIES}`,
  'y',
);

const INDENTATION = / */y;
const BLANK = /[ \t]*(\n|$)/y;

/** Each line stays the same line. Undefined if the text would grow past the limit for a file. */
export function asStrictYaml(source: string): string | undefined {
  const pieces: string[] = [];
  let length = 0;
  let offset = 0;
  /** The column of the key or dash that the next value belongs to. */
  let parentColumn = -1;
  const add = (piece: string) => {
    pieces.push(piece);
    length += piece.length;
  };
  const copyTo = (end: number) => {
    add(source.slice(offset, end));
    offset = end;
  };

  while (offset < source.length) {
    const [start, lead, key] = matchAt(LINE_START, source, offset)!;
    if (key !== undefined) parentColumn = lead.length;
    else if (lead.trim() !== '') parentColumn = lead.trimEnd().length - 1;
    // A strict parser takes the colon for a part of the alias's name.
    add(start.replace(/(\*[\w-]+):(?=[ \t]*$)/, '$1 :'));
    offset += start.length;

    const first = source[offset] ?? '\n';
    if ('[{"\''.includes(first)) {
      const { parts, end } = flowAt(source, offset);
      const margin = ' '.repeat(parentColumn + 1);
      const lines = parts.join('').split('\n');
      if (length + lines.length * margin.length > 2 * LIMITS.fileMebibytes * 2 ** 20) return undefined;
      add(lines.join(`\n${margin}`));
      offset = end;
      if (source[offset] === '#') add(' ');
      copyTo(nextLine(source, offset));
    } else if ('|>'.includes(first)) {
      const end = nextLine(source, offset);
      const header = source.slice(offset, end).replace(/^([|>][-+\d]*)#/, '$1 #');
      add(key === undefined && lead.length === parentColumn ? ` ${header}` : header);
      offset = end;
      copyTo(endOfDeeperLines(source, offset, parentColumn));
    } else {
      const isPlainValue = !'\n#&!'.includes(first) && !source.startsWith('---', offset);
      copyTo(nextLine(source, offset));
      if (isPlainValue) copyTo(endOfDeeperLines(source, offset, parentColumn));
    }
  }
  return pieces.join('');
}

/** The text of a quoted scalar or a collection in brackets, up to where it closes. */
function flowAt(source: string, start: number): { parts: string[]; end: number } {
  const parts: string[] = [];
  let depth = 0;
  let offset = start;
  /** A quote inside a plain scalar is an ordinary character, and so is a # that follows one directly. */
  let isInPlain = false;
  let previous = '';
  do {
    const character = source[offset];
    let end = offset + 1;
    let part = character;
    if ((character === '"' || character === "'") && !isInPlain) {
      end = endOfQuoted(source, offset);
      part = source.slice(offset, end);
      if (character === '"') part = part.replace(/\\./g, (escape) => (escape === "\\'" ? "'" : escape));
    } else if (character === '#' && (!isInPlain || /\s/.test(source[offset - 1]))) {
      end = nextLine(source, offset);
      part = ` ${source.slice(offset, end)}`;
      isInPlain = false;
    } else if ('[]{},'.includes(character)) {
      if ('[{'.includes(character)) depth++;
      if (']}'.includes(character)) depth--;
      isInPlain = false;
    } else if (character === ':') {
      // As in JSON, a colon needs no space after it if a quoted key stands before it.
      const followsQuotedKey: boolean = !isInPlain && /["']/.test(previous);
      isInPlain = !followsQuotedKey && /\S/.test(source[end] ?? ' ');
    } else if ('&!'.includes(character) && !isInPlain) {
      part = matchAt(/[^\s,[\]{}]+/y, source, offset)![0];
      end = offset + part.length;
    } else if (character === '-' && !isInPlain && /[,\]}]/.test(source[end] ?? '')) {
      part = '"-"';
    } else if (/\S/.test(character)) {
      isInPlain = true;
    }
    parts.push(part);
    if (/\S/.test(character)) previous = character;
    offset = end;
  } while (depth > 0 && offset < source.length);
  return { parts, end: offset };
}

function endOfQuoted(source: string, start: number): number {
  const quote = source[start];
  for (let offset = start + 1; offset < source.length; offset++) {
    const isEscape = quote === '"' ? source[offset] === '\\' : source.startsWith("''", offset);
    if (isEscape) offset++;
    else if (source[offset] === quote) return offset + 1;
  }
  return source.length;
}

/** Past the lines that go on a block or plain scalar. */
function endOfDeeperLines(source: string, start: number, column: number): number {
  let offset = start;
  const goesOn = () => matchAt(BLANK, source, offset) ?? matchAt(INDENTATION, source, offset)![0].length > column;
  while (offset < source.length && goesOn()) offset = nextLine(source, offset);
  return offset;
}

function nextLine(source: string, offset: number): number {
  return source.indexOf('\n', offset) + 1 || source.length;
}

function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}
