import { lazy } from '../core/lazy';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- a check of plain paths does without the argument parser
export const commander = lazy(() => require('commander') as typeof import('commander'));
