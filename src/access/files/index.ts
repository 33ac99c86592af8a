import { readJsonList } from './json';
import { FileFilter, Listed, refuseFilters } from './listed';
import { isTable, readTable } from './table';
import { readTextList } from './text';
import { readTextFile } from '../../core/text-file';

/** AWS's ip-ranges.json, the largest such file in use, has under 3 MiB. */
export const MAX_ALLOWLIST_MEBIBYTES = 32;

/** The ranges in a file. Its content decides the format where its name does not. */
export function readAllowlistFile(path: string, filter: FileFilter): Listed[] {
  const text = readTextFile(path, MAX_ALLOWLIST_MEBIBYTES).replace(/[\u200b-\u200f\u2060\ufeff]/g, '');
  if (/\.jsonc?$/i.test(path) || /^\s*(\{|\[\s*["{[\]])/.test(text)) return readJsonList(text, path, filter);

  refuseFilters(path, filter, ['service', 'region'], 'a file other than ip-ranges.json');
  if (isTable(text, path, filter.key)) return readTable(text, path, filter.key);
  return readTextList(text, path);
}
