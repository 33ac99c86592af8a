import { counted } from './style';
import { DiffResult } from '../diff';
import { Change, CHANGE_KINDS, needsReview } from '../diff/change';
import { isFailure } from '../diff/findings';
import { groupBy } from '../model/aws/catalog';

/** The verdict, as the first line of a report. */
export function diffHeadline({ verdict, changes, findings }: DiffResult): string {
  if (verdict === 'unchanged') return 'No change to access.';
  if (verdict === 'harmless') return 'No review needed: nothing gets wider or weaker.';
  const errors = findings.added.filter(isFailure).length;
  const reasons = new Set(changes.filter(needsReview).map(({ kind }): string => CHANGE_KINDS[kind].label));
  return `Review needed: ${[...reasons, ...(errors > 0 ? [counted(errors, 'new error')] : [])].join(', ')}.`;
}

/** One sentence with the counts. */
export function diffCounts({ endpoints, findings }: DiffResult): string {
  const nonZero = (counts: [string, number][]) =>
    counts
      .filter(([, count]) => count > 0)
      .map(([word, count]) => `${count} ${word}`)
      .join(', ');
  const statuses = nonZero(
    ['changed', 'added', 'removed', 'unchanged'].map((word) => [
      word,
      endpoints.filter(({ status }) => status === word).length,
    ]),
  );
  const found = nonZero([
    ['new', findings.added.length],
    ['resolved', findings.resolved.length],
    ['as before', findings.kept],
  ]);
  return `Endpoints: ${statuses || 'none'}. Findings: ${found || 'none'}.`;
}

/** A change, with all the ports of its subject that it happens to. */
export interface MergedChange extends Change {
  readonly ports: readonly number[];
}

export function mergedChanges(changes: readonly Change[]): MergedChange[] {
  return [...groupBy(changes, ({ subject, kind, message }) => [subject.id, kind, message].join('\n')).values()].map(
    (same) => ({ ...same[0], ports: same.flatMap(({ port }) => port ?? []) }),
  );
}
