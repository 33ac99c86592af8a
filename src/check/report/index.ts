import { CheckResult } from '..';
import { jsonReport } from './json';
import { checkMarkdown } from './markdown/check';
import { checkSarif } from './sarif';
import { Style } from './style';
import { tableReport } from './table';

/** The values of `check --format`. */
export const CHECK_FORMATS: Record<string, (result: CheckResult, style: Style) => string> = {
  table: tableReport,
  json: jsonReport,
  markdown: checkMarkdown,
  sarif: checkSarif,
};
