/** The candidate that a misspelt name most likely means, ignoring case; none if all need more than `maxEdits` edits. */
export function nearest(name: string, candidates: Iterable<string>, maxEdits = Infinity): string | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most checks meet no misspelling
  const { distance } = require('fastest-levenshtein') as typeof import('fastest-levenshtein');
  let best: { candidate: string; edits: number } | undefined;
  for (const candidate of candidates) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits <= maxEdits && (!best || edits < best.edits)) best = { candidate, edits };
  }
  return best?.candidate;
}
