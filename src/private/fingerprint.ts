import { createHash } from 'node:crypto';

/** A short hash for a construct ID. Deployed logical IDs hold it, so it can never change. */
export function fingerprint(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
