import { distance } from 'fastest-levenshtein';

/** The candidate that a misspelt name most likely means, ignoring case; none if all need more than `maxEdits` edits. */
export function nearest(name: string, candidates: Iterable<string>, maxEdits = Infinity): string | undefined {
  let best: { candidate: string; edits: number } | undefined;
  for (const candidate of candidates) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits <= maxEdits && (!best || edits < best.edits)) best = { candidate, edits };
  }
  return best?.candidate;
}
