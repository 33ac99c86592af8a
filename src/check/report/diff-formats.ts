import { diffJson } from './diff-json';
import { diffTable } from './diff-table';
import { diffMarkdown } from './markdown/diff';
import { diffSarif } from './sarif';
import { Style } from './style';
import { DiffResult } from '../diff';

/** The values of `diff --format`. */
export const DIFF_FORMATS: Record<string, (result: DiffResult, style: Style) => string> = {
  table: diffTable,
  json: diffJson,
  markdown: diffMarkdown,
  sarif: diffSarif,
};
