import { DELIMITERS, parseRows, Row, SAMPLE_LINES } from './csv';
import { refuseSwitchedOff } from './exclusions';
import { filterMismatch, ListedRange, listedRange, malformed, refuseMisplacedAddress } from './listed';
import { addressLikeWord, isAddress, mistypedEntry, splitComment } from './words';
import { Family } from '../../core/addresses';
import { quote } from '../../core/text';

const ADDRESS_HEADING = /\b(cidrs?|ips?|ipv[46]|address(es)?|ranges?|networks?|subnets?|prefix(es)?)\b/i;

/** A table by its name, or by a header row that names a column of addresses. */
export function isTable(text: string, path: string, key?: string): boolean {
  if (key !== undefined || /\.[ct]sv$/i.test(path)) return true;
  const [first = '', second = ''] = sampleOf(text);
  return (
    !addressLikeWord(first) &&
    ADDRESS_HEADING.test(first) &&
    DELIMITERS.some((delimiter) => first.includes(delimiter) && second.includes(delimiter))
  );
}

/** Reads a spreadsheet's export: one column of addresses, whose other cells are the label. */
export function readTable(text: string, path: string, key?: string): ListedRange[] {
  const rows = parseRows(text, path).filter((row) => !isCommentRow(row));
  const header = headerOf(rows);
  const bodyStart = header ? rows.indexOf(header) + 1 : 0;
  for (const row of rows.slice(0, bodyStart)) requireProse(row.cells, row.origin);

  const headings = header?.cells ?? [];
  // Some exports repeat the header on every page.
  const body = rows.slice(bodyStart).filter(({ cells }) => cells.join() !== headings.join());
  const columns = addressColumns(body, headings, path, key);
  return body.flatMap((row) => readRow(row, headings, columns, key !== undefined));
}

/** A leading # switches a row off, except in "#12,44.1.2.3", where it may as well number the row. */
function isCommentRow({ cells, origin }: Row): boolean {
  if (/^#\s*\d+$/.test(cells[0]) && cells.some(holdsAddresses)) {
    throw malformed(
      origin,
      `${quote(cells[0])} could number the row or make it a comment.`,
      'Remove the #, or the row.',
    );
  }
  const isHeadingOfNumbers = cells[0] === '#' && cells.length > 1 && !cells.some(holdsAddresses);
  return /^(#|\/\/)/.test(cells[0]) && !isHeadingOfNumbers;
}

function sampleOf(text: string): string[] {
  return text
    .split('\n', SAMPLE_LINES)
    .map((line) => splitComment(line)[0].trim())
    .filter((line) => line !== '');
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

/** The header is the fullest row above the addresses, and among equals the first that names them. */
function headerOf(rows: readonly Row[]): Row | undefined {
  const score = ({ cells }: Row) => 2 * filled(cells).length + Number(cells.some((cell) => ADDRESS_HEADING.test(cell)));
  let header: Row | undefined;
  for (const row of rows) {
    if (row.cells.some(holdsAddresses)) break;
    if (!header || score(row) > score(header)) header = row;
  }
  return header;
}

/** Refuses cells that are about to be skipped, if they look like an entry. */
function requireProse(cells: readonly string[], origin: string): void {
  const suspect = mistypedEntry(cells.join(' '));
  if (suspect) refuseMisplacedAddress(suspect, origin);
}

/** One column, or one for IPv4 and one for IPv6. Any other second column may be a gateway, a mask or the end of a span. */
function addressColumns(body: readonly Row[], header: readonly string[], path: string, key?: string): number[] {
  const familiesByColumn = new Map<number, Set<Family>>();
  for (const { cells } of body) {
    cells.forEach((cell, column) => {
      if (!holdsAddresses(cell)) return;
      const families = familiesByColumn.get(column) ?? new Set();
      families.add(addressesIn(cell)[0].includes(':') ? 6 : 4);
      familiesByColumn.set(column, families);
    });
  }
  const columns = [...familiesByColumn.keys()].sort((a, b) => a - b);
  const names = columns.map((column) => header[column] || `(column ${column + 1}, which needs a heading)`);
  if (key !== undefined) {
    const chosen = columns.filter((column) => header[column]?.toLowerCase() === key.trim().toLowerCase());
    if (chosen.length !== 1) throw filterMismatch(path, 'key', key, names);
    return chosen;
  }
  const families = [...familiesByColumn.values()].flatMap((each) => [...each]);
  const hasFamilyInTwoColumns = new Set(families).size < families.length;
  if (hasFamilyInTwoColumns) throw filterMismatch(path, 'key', undefined, names);
  return columns;
}

function readRow(
  { cells, origin }: Row,
  header: readonly string[],
  columns: readonly number[],
  chosenByKey: boolean,
): ListedRange[] {
  const others = cells.filter((_, column) => !columns.includes(column));
  const words = columns.flatMap((column) => addressesIn(cells[column]));
  const isSectionTitle = filled(cells).length === 1 && !mistypedEntry(cells.join(' '));
  if (words.length === 0 || isSectionTitle) {
    const besideRowNumbers = others.filter((cell) => !/^\d+$/.test(cell));
    if (!chosenByKey) requireProse(besideRowNumbers, origin);
    return [];
  }

  const lacksPrefixLength = words.some((word) => !word.includes('/'));
  cells.forEach((cell, column) => {
    if (columns.includes(column)) return;
    const heading = header[column] ?? '';
    refuseSwitchedOff(heading, cell, origin);
    if (lacksPrefixLength && isPrefixLength(cell, heading)) {
      throw malformed(
        origin,
        `${quote(cell)} seems to be a prefix length in a cell of its own.`,
        'Join it to its address, as in 44.10.20.0/24.',
      );
    }
  });
  const comments = columns.map((column) => splitComment(cells[column] ?? '')[1]);
  const labels = [...others.filter((cell) => !holdsAddresses(cell)), ...comments];
  return words.map((word) => listedRange(word, origin, labels));
}

function isPrefixLength(cell: string, heading: string): boolean {
  return /^\/\d+$/.test(cell) || (/^\d+$/.test(cell) && /mask|prefix|cidr|bits|length/i.test(heading));
}
