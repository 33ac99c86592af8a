import { BadInput } from './document';
import { LIMITS } from './limits';

/** Refuses a file once this many documents have been found in it, if that is past the limit. */
export function refuseTooManyDocuments(count: number): void {
  if (count <= LIMITS.documents) return;
  throw new BadInput(
    `The file has more than the limit of ${LIMITS.documents} documents.`,
    'Split it into several files.',
  );
}
