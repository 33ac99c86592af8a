import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');

/** The path of a program that .ci/install-tools installs. A missing one fails the test. */
export function tool(folder: string, program = folder) {
  const path = join(ROOT, '.tools', folder, 'bin', program);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run .ci/install-tools.`);
  return path;
}
