import { CsvError, parse } from 'csv-parse/sync';
import { refuseSwitchedOff } from './exclusions';
import { filterMismatch, Listed, listed, malformed, refuseStray } from './listed';
import { addressLikeWord, isAddress, mistypedEntry, splitComment } from './words';
import { quote } from '../../core/text';

interface Row {
  readonly cells: readonly string[];
  readonly origin: string;
}

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_LINES = 200;
const ADDRESS_HEADING = /\b(cidrs?|ips?|ipv[46]|address(es)?|ranges?|networks?|subnets?|prefix(es)?)\b/i;

/** A table by its name, or by a header row that names a column of addresses. */
export function isTable(text: string, path: string, key?: string): boolean {
  if (key !== undefined || /\.[ct]sv$/i.test(path)) return true;
  const [first = '', second = ''] = sampleOf(text);
  return (
    !addressLikeWord(first) &&
    ADDRESS_HEADING.test(first) &&
    DELIMITERS.some((mark) => first.includes(mark) && second.includes(mark))
  );
}

/** Reads a spreadsheet's export: one column of addresses, whose other cells are the label. */
export function readTable(text: string, path: string, key?: string): Listed[] {
  const rows = parseRows(text, path);
  const firstData = rows.findIndex(({ cells }) => cells.some(holdsAddresses));
  const preamble = firstData < 0 ? rows : rows.slice(0, firstData);
  const header = preamble.reduce<Row | undefined>(
    (best, row) => (!best || headerScore(row) > headerScore(best) ? row : best),
    undefined,
  );
  const bodyStart = header ? rows.indexOf(header) + 1 : 0;
  for (const row of rows.slice(0, bodyStart)) requireProse(row.cells, row.origin);

  const headings = header?.cells ?? [];
  const body = rows.slice(bodyStart).filter(({ cells }) => cells.join() !== headings.join());
  const columns = addressColumns(body, headings, path, key);
  return body.flatMap((row) => readRow(row, headings, columns, key !== undefined));
}

function parseRows(text: string, path: string): Row[] {
  const declared = /^"?sep=(.)"?\n/i.exec(text)?.[1];
  const rows: Row[] = [];
  try {
    parse(text, {
      delimiter: declared ?? guessDelimiter(text),
      from_line: declared ? 2 : 1,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record: (record: string[], { lines }) => {
        const cells = record.map((cell) => cell.trim().replace(/^'(?=[\d:])|^="(.*)"$/, '$1'));
        // `lines` is where the record ends.
        const origin = `${path}:${lines - record.join('').split('\n').length + 1}`;
        if (cells.some((cell) => cell !== '') && !isCommentRow(cells, origin)) rows.push({ cells, origin });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw malformed(
      `${path}:${error.lines}`,
      `The CSV cannot be read: ${error.message}.`,
      'Close the quotes, or export the sheet again.',
    );
  }
  return rows;
}

/** A leading # switches a row off, except in "#12,44.1.2.3", where it may as well number the row. */
function isCommentRow(cells: readonly string[], origin: string): boolean {
  if (/^#\s*\d+$/.test(cells[0]) && cells.some(holdsAddresses)) {
    throw malformed(
      origin,
      `${quote(cells[0])} could number the row or make it a comment.`,
      'Remove the #, or the row.',
    );
  }
  return /^(#|\/\/)/.test(cells[0]) && !(cells[0] === '#' && cells.length > 1 && !cells.some(holdsAddresses));
}

function sampleOf(text: string): string[] {
  return text
    .split('\n', SAMPLE_LINES)
    .map((line) => splitComment(line)[0].trim())
    .filter((line) => line !== '');
}

/** The mark that most lines hold outside quotes. */
function guessDelimiter(text: string): string {
  const lines = text
    .split('\n', SAMPLE_LINES)
    .join('\n')
    .replace(/"[^"]*"/g, '')
    .split('\n')
    .filter((line) => !line.startsWith('#'));
  const linesWith = (mark: string) => lines.filter((line) => line.includes(mark)).length;
  return DELIMITERS.reduce((best, mark) => (linesWith(mark) > linesWith(best) ? mark : best));
}

function addressesIn(cell = ''): string[] {
  return splitComment(cell)[0]
    .split(/[\s,;]+/)
    .filter((word) => word !== '');
}

function holdsAddresses(cell: string): boolean {
  return isAddress(addressesIn(cell)[0] ?? '');
}

function filled(cells: readonly string[]): string[] {
  return cells.filter((cell) => cell !== '');
}

/** The header is the fullest row above the addresses, and among equals one that names them. */
function headerScore({ cells }: Row): number {
  return 2 * filled(cells).length + Number(cells.some((cell) => ADDRESS_HEADING.test(cell)));
}

function requireProse(cells: readonly string[], origin: string): void {
  const suspect = mistypedEntry(cells.join(' '));
  if (suspect) refuseStray(suspect, origin);
}

/** One column, or one for IPv4 and one for IPv6. Any other second column may be a gateway, a mask or the end of a span. */
function addressColumns(body: readonly Row[], header: readonly string[], path: string, key?: string): number[] {
  const families = new Map<number, Set<boolean>>();
  for (const { cells } of body) {
    cells.forEach((cell, column) => {
      if (holdsAddresses(cell)) {
        families.set(column, (families.get(column) ?? new Set<boolean>()).add(addressesIn(cell)[0].includes(':')));
      }
    });
  }
  const columns = [...families.keys()].sort((a, b) => a - b);
  const names = columns.map((column) => header[column] || `(column ${column + 1}, which needs a heading)`);
  if (key !== undefined) {
    const chosen = columns.filter((column) => header[column]?.toLowerCase() === key.trim().toLowerCase());
    if (chosen.length !== 1) throw filterMismatch(path, 'key', key, names);
    return chosen;
  }
  const kinds = [...families.values()].flatMap((set) => [...set]);
  if (columns.length > 1 && new Set(kinds).size < kinds.length) throw filterMismatch(path, 'key', undefined, names);
  return columns;
}

function readRow(
  { cells, origin }: Row,
  header: readonly string[],
  columns: readonly number[],
  chosenByKey: boolean,
): Listed[] {
  const others = cells.filter((_, column) => !columns.includes(column));
  const words = columns.flatMap((column) => addressesIn(cells[column]));
  const isSectionTitle = filled(cells).length === 1 && !mistypedEntry(cells.join(' '));
  if (words.length === 0 || isSectionTitle) {
    if (!chosenByKey) {
      requireProse(
        others.filter((cell) => !/^\d+$/.test(cell)),
        origin,
      );
    }
    return [];
  }

  cells.forEach((cell, column) => {
    if (columns.includes(column)) return;
    refuseSwitchedOff(header[column] ?? '', cell, origin);
    const isLength =
      /^\/\d+$/.test(cell) || (/^\d+$/.test(cell) && /mask|prefix|cidr|bits|length/i.test(header[column] ?? ''));
    if (isLength && !words.every((word) => word.includes('/'))) {
      throw malformed(
        origin,
        `${quote(cell)} seems to be a prefix length in a cell of its own.`,
        'Join it to its address, as in 44.10.20.0/24.',
      );
    }
  });
  const comments = columns.map((column) => splitComment(cells[column] ?? '')[1]);
  return words.map((word) => listed(word, origin, [...others.filter((cell) => !holdsAddresses(cell)), ...comments]));
}
