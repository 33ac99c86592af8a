import { join } from 'node:path';

/** The package's folder. This file is directly in lib/, as the bundles are, so the path is the same bundled or not. */
export const PACKAGE_ROOT = join(__dirname, '..');
