// Fingerprints of what is not read, by which a diff tells whether it has changed.
import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from './documents/limits';
import { isToolFolder } from './file-names';

/** A tree with more entries than this is taken to have changed. It also ends a circle of links. */
const MOST_ENTRIES = 20_000;

export function fingerprintOfText(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/**
 * Of the names and bytes in a file or folder, wherever it lies. It reads them all, so call it only when asked.
 * @param standIn what counts in place of a file's bytes, by its name within the folder
 */
export function fingerprintOfPath(root: string, standIn?: (name: string) => string | undefined): string {
  const hash = createHash('sha256');
  const names = [''];
  for (const name of names) {
    if (names.length > MOST_ENTRIES) return randomUUID();
    const path = join(root, name);
    hash.update(`\0${name}\0`);
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) {
        const entries = readdirSync(path).filter((entry) => !isToolFolder(entry));
        for (const entry of entries.sort()) names.push(join(name, entry));
      } else if (stats.size > LIMITS.fileMebibytes * 2 ** 20) {
        return randomUUID();
      } else if (stats.isFile()) {
        hash.update(standIn?.(name) ?? readFileSync(path));
      }
    } catch (error) {
      hash.update(String((error as NodeJS.ErrnoException).code));
    }
  }
  return hash.digest('hex');
}
