import { join } from 'node:path';

/** This file lies beside index.ts, so the path holds once the library is bundled into that. */
export const PACKAGE_ROOT = join(__dirname, '..');
