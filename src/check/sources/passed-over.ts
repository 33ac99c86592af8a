// A walk parses only the files that may hold an endpoint. `diff` needs the others too, such as a NetworkPolicy's.
import { BadInput, Document } from './documents/document';
import { LIMITS } from './documents/limits';
import { parseDocuments } from './documents/parse';
import { makeIdsUnique } from './ids';
import { Input } from './input';
import { Manifest, manifestsIn } from './manifest';
import { PerimeterError } from '../../core/errors';
import { readTextFile } from '../../core/text-file';
import { memoize } from '../collections';

export const passedOverManifests = memoize((input: Input): Manifest[] => {
  const manifests = input.passedOver.flatMap((place) =>
    documentsOrNone(place.file, undefined, /apiVersion/).flatMap((document) =>
      manifestsIn(document.value, {
        ...place,
        locate: (path) => ({ file: place.file, line: document.lineOf(path) }),
        reject: () => undefined,
      }),
    ),
  );
  makeIdsUnique(manifests.map(({ subject, file }) => ({ subject, longerIds: () => [`${file}:${subject.id}`] })));
  return manifests;
});

/**
 * The documents of a file that holds no endpoint, so that a fault in it stops nothing.
 *
 * @param text the file's, if it is at hand
 * @param wanted what a text must hold to be worth parsing
 */
export function documentsOrNone(file: string, text?: string, wanted = /./): Document[] {
  try {
    const content = text ?? readTextFile(file, LIMITS.fileMebibytes);
    return wanted.test(content) ? parseDocuments(content, file) : [];
  } catch (error) {
    if (error instanceof BadInput || error instanceof PerimeterError) return [];
    throw error;
  }
}
