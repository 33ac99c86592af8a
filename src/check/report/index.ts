/* eslint-disable @typescript-eslint/no-require-imports -- each format is loaded only when asked for */
import { CheckResult } from '..';
import { jsonReport } from './json';
import { Style } from './style';
import { tableReport } from './table';

/** The values of `check --format`. */
export const CHECK_FORMATS: Record<string, (result: CheckResult, style: Style) => string> = {
  table: tableReport,
  json: jsonReport,
  markdown: (result) => (require('./markdown/check') as typeof import('./markdown/check')).checkMarkdown(result),
  sarif: (result) => (require('./sarif') as typeof import('./sarif')).checkSarif(result),
};
