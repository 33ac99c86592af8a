import { readJsonList } from './json';
import { FileFilter, ListedRange, refuseFilters } from './listed';
import { isTable, readTable } from './table';
import { readTextList } from './text';
import { PerimeterError } from '../../core/errors';
import { matchesMoreThan } from '../../core/text';
import { readTextFile } from '../../core/text-file';

/** AWS's ip-ranges.json has under 3 MiB, but a spreadsheet may export a million empty rows. */
const MAX_MEBIBYTES = 32;

/** The time and memory that a file takes follow these, not its size. They are counted before it is parsed. */
const CONTENT_LIMITS = [
  { what: 'addresses', most: 200_000, pattern: /\b(?:\d{1,3}\.){3}\d|::|(?::[\da-f]{1,4}){7}/i },
  { what: 'words, delimiters and lines', most: 2_000_000, pattern: /[^\s,;|]+|[,;|\t\n]/ },
];

const KEPT_LENGTH = 64 * 1024;

/** Zero-width spaces and direction marks, which come along with text that is pasted from a web page. */
const INVISIBLE = /[\u200b-\u200f\u2060\ufeff]/g;

/** An object or a list, but not the `[Section]` of an INI file. */
const STARTS_LIKE_JSON = /^\s*(\{|\[\s*["{[\]])/;

/** The ranges in a file. Its content decides the format where its name does not. */
export function readAllowlistFile(path: string, filter: FileFilter): ListedRange[] {
  const text = withoutEmptyLastRows(readTextFile(path, MAX_MEBIBYTES).replace(INVISIBLE, ''));
  refuseTooMuchContent(text, path);
  if (/\.jsonc?$/i.test(path) || STARTS_LIKE_JSON.test(text)) return readJsonList(text, path, filter);

  refuseFilters(path, filter, ['service', 'region'], 'a file other than ip-ranges.json');
  if (isTable(text, path, filter.key)) return readTable(text, path, filter.key);
  return readTextList(text, path);
}

/** A spreadsheet may export every row of its sheet. Those in the first lines stay, since they show the delimiter. */
function withoutEmptyLastRows(text: string): string {
  let end = text.length;
  while (end > KEPT_LENGTH && ' \t\n,;|'.includes(text[end - 1])) end--;
  const lineEnd = text.indexOf('\n', end);
  return lineEnd < 0 ? text : text.slice(0, lineEnd + 1);
}

function refuseTooMuchContent(text: string, path: string): void {
  for (const { what, most, pattern } of CONTENT_LIMITS) {
    if (!matchesMoreThan(most, pattern, text)) continue;
    throw new PerimeterError('file-too-large', {
      where: path,
      problem: `The file has more than the limit of ${most} ${what}.`,
      fix: 'Check that it is the right file, or keep only the part that you need.',
    });
  }
}
