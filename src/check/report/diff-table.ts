import { CHANGE_KINDS, needsReview } from '../change';
import { groupBy } from '../collections';
import { diffCounts, diffHeadline, MergedChange, mergedChanges } from './diff-summary';
import { paint, Style } from './style';
import { findingLines } from './table';
import { listSome, printable } from '../../core/text';
import { DiffResult } from '../diff';

/** The report for people: the verdict, the changes by subject, the new findings, then the counts. */
export function diffTable(result: DiffResult, style: Style): string {
  const subjects = groupBy(mergedChanges(result.changes), ({ subject }) => subject.id);
  const blocks = [
    [paint(`${diffHeadline(result)}.`, result.verdict === 'review' ? 'red' : 'green', style)],
    ...[...subjects].map(([id, changes]) => [
      paint(id, 'bold', style),
      ...changes.flatMap((change) => changeLines(change, style)),
    ]),
    ...result.findings.added
      .map((finding) => findingLines(finding, style))
      .map(([first, ...rest]) => [`new ${first}`, ...rest]),
    [...result.notes.map((note) => `Note: ${printable(note)}`), diffCounts(result)],
  ];
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function changeLines(change: MergedChange, style: Style): string[] {
  const { kind, ports, message, fix } = change;
  const where = ports.length === 0 ? '' : ` on port${ports.length > 1 ? 's' : ''} ${listSome(ports.map(String), 10)}`;
  const label = paint(
    `${needsReview(change) ? '!' : '-'} ${CHANGE_KINDS[kind].label}`,
    needsReview(change) ? 'red' : 'green',
    style,
  );
  return [`  ${label}${where}: ${printable(message)}`, ...(fix ? [`    Fix: ${printable(fix)}`] : [])];
}
