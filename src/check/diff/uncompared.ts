// What a comparison could not look at. It is a change if it may bear on access, and else a note.
import { listSome, quote } from '../../core/text';
import { unique } from '../collections';
import { EndpointDiff } from './endpoints';
import { Change } from '../change';
import { Model } from '../model';
import { Sides } from './sides';
import { Subject } from '../model/subject';
import { Both } from '../pair';

export function uncomparedChanges({ lent }: Sides, { before, after }: Both<Model>): Change[] {
  const stacks = lent
    .filter(({ decidesAccess }) => decidesAccess)
    .map(({ subject }): Change => ({
      kind: 'unknown',
      subject,
      message: `${onOneSide(subject)} It holds endpoints or rules.`,
      fix: 'Save the template of every stack into one folder, and compare that.',
    }));

  // A part that cannot be read, and is not the very same as before, may do anything.
  const known = new Set(before.unread.map(({ fingerprint }) => fingerprint));
  const parts = after.unread
    .filter(({ fingerprint }) => !known.has(fingerprint))
    .map(({ subject, cause, fix }): Change => ({
      kind: 'unknown',
      subject,
      fix,
      message: `It is new or has changed, and cannot be compared. ${cause}`,
    }));
  return [...stacks, ...parts];
}

export function uncomparedNotes(
  { lent }: Sides,
  after: Model,
  endpoints: readonly EndpointDiff[],
  changes: readonly Change[],
): string[] {
  const reported = new Set(changes.map(({ subject }) => subject));
  const unchanged = after.unread.filter(({ subject }) => !reported.has(subject));
  return [
    ...lent.filter(({ decidesAccess }) => !decidesAccess).map(({ subject }) => onOneSide(subject)),
    ...sameUnknowns(endpoints),
    ...unchanged.map(({ subject, cause }) => `${subject.id} is compared on neither side. ${cause}`),
  ];
}

function onOneSide({ id }: Subject): string {
  return `Only one side has the stack ${quote(id)}, though both import from it, so a change to it is not shown.`;
}

function sameUnknowns(endpoints: readonly EndpointDiff[]): string[] {
  const staysInexact = ({ before, after, effects }: EndpointDiff) =>
    before && after && after.unknowns.length > 0 && !effects.some(({ kind }) => kind === 'unknown');
  const ids = unique(endpoints.filter(staysInexact).map(({ endpoint }) => endpoint.subject.id));
  if (ids.length === 0) return [];
  return [
    `Who can reach ${listSome(ids, 3)} also depends on something outside the input. It is named alike on both sides, and taken to be the same.`,
  ];
}
