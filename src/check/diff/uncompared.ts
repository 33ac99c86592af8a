// What a comparison could not look at. It is a change if it may bear on access, and else a note.
import { relative } from 'node:path';
import { Counterparts } from './counterparts';
import { EndpointDiff } from './endpoints';
import { Sides } from './sides';
import { listSome, quote } from '../../core/text';
import { Change, needsReview } from '../change';
import { defined, memoize, unique } from '../collections';
import { Model } from '../model';
import { NotRead, Unfamiliar } from '../model/inventory';
import { Subject } from '../model/subject';
import { allOf, Both, mapBoth, pairInOrder } from '../pair';

/** @param compared the changes that are known so far. What has one that needs review needs no other word. */
export function uncomparedChanges(
  sides: Sides,
  { changed }: NotReadParts,
  counterparts: Counterparts,
  compared: readonly Change[],
): Change[] {
  const stacks = sides.lent
    .filter(({ decidesAccess }) => decidesAccess)
    .map(({ subject }): Change => ({
      kind: 'unknown',
      subject,
      message: `${onOneSide(subject)} It holds endpoints or rules.`,
      fix: 'Save the template of every stack into one folder, and compare that.',
    }));

  const reviewed = new Set(compared.filter(needsReview).map(({ subject }) => subject));
  const parts = changed.flatMap(({ before, after }): Change[] => {
    const { subject } = (after ?? before)!;
    const happening = !before ? 'is new' : !after ? 'is removed' : 'has changed';
    // A part that points to an endpoint, and is not the very same as before, may do anything.
    const unread = defined([after, before]).find((part) => 'cause' in part);
    if (unread) {
      const message = `It ${happening}, and cannot be compared. ${unread.cause}`;
      return reviewed.has(subject) ? [] : [{ kind: 'unknown', subject, message, fix: after && unread.fix }];
    }
    if (counterparts.descriptionOf(subject)?.isOnPath) return [];
    const { kind } = (after ?? before) as Unfamiliar;
    return [{ kind: 'not-read', subject, message: `This ${kind} ${happening}. It shows no sign of an endpoint.` }];
  });
  return [...stacks, ...parts];
}

interface NotReadParts {
  /** Those that both sides have, changed or not. */
  readonly pairs: readonly Both<NotRead>[];
  /** Those that the other side does not have with the same content. */
  readonly changed: readonly Partial<Both<NotRead>>[];
}

export function pairNotRead(models: Both<Model>, counterparts: Counterparts, roots: Both<string>): NotReadParts {
  const { before, after } = mapBoth(models, ({ unread, unfamiliar }): NotRead[] => [...unread, ...unfamiliar]);
  const olds = new Set(before);
  const contents = memoize((part: NotRead) => {
    const content = counterparts.descriptionOf(part.subject)?.content;
    return content ? `${part.subject.type} ${counterparts.identify(content)}` : part.fingerprint;
  });
  // A file or a folder has no type, and is known by its path.
  const placeOf = (part: NotRead) => {
    const { type, id } = part.subject;
    return type ? id : relative(olds.has(part) ? roots.before : roots.after, id);
  };
  const staying = pairInOrder(before, after, (part) => `${placeOf(part)} ${contents(part)}`);
  const edited = pairInOrder(staying.removed, staying.added, placeOf);
  const moved = pairInOrder(edited.removed, edited.added, contents);
  return {
    pairs: [...staying.pairs, ...edited.pairs, ...moved.pairs],
    changed: allOf({ ...moved, pairs: edited.pairs }),
  };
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
