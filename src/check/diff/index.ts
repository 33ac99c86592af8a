import { check, CheckResult } from '..';
import { authorizerChanges } from './authorizers';
import { outsideRuleChanges, privateLinkChanges, sharedSettingChanges } from './beside';
import { Change, Effect, needsReview, rankOf } from './change';
import { compareEndpoints, EndpointDiff } from './endpoints';
import { compareFindings, FindingDifference, isFailure } from './findings';
import { outcomesIn } from './outcomes';
import { allOf, Both, mapBoth } from './pair';
import { Sides } from './sides';
import { isResource, matchSubjects, pairOwners } from './subjects';
import { Cidr } from '../../core/addresses';
import { listSome } from '../../core/text';
import { compareText } from '../findings';
import { asApplied } from '../model/applied';
import { identityOf } from '../model/values';
import { Inputs, Subject, Unread } from '../read/inputs';

/** `review` gives status 1. `harmless` is a change that widens and breaks nothing. */
export type DiffVerdict = 'review' | 'harmless' | 'unchanged';

/** What a change does. Every report of `diff` is written from this. */
export interface DiffResult extends Both<CheckResult> {
  readonly verdict: DiffVerdict;
  readonly endpoints: readonly EndpointDiff[];
  /** Gravest first. */
  readonly changes: readonly Change[];
  readonly findings: FindingDifference;
  /** Limits of this comparison, as sentences. */
  readonly notes: readonly string[];
}

/** @param keep the addresses that must not lose access */
export function diff(read: Sides, keep: readonly Cidr[] = []): DiffResult {
  const sides = { ...read, before: asApplied(read.before), after: asApplied(read.after) };
  const successors = matchSubjects(sides);
  const results = mapBoth<Inputs, CheckResult>(sides, (inputs) => check(inputs));
  const models = mapBoth(results, ({ model }) => model);
  const outcomesOf = outcomesIn(models);
  const endpoints: EndpointDiff[] = [];
  const changes = [...sides.changes, ...unreadChanges(sides), ...authorizerChanges(sides, successors)];

  for (const { before, after } of allOf(pairOwners(models, successors))) {
    const { subject } = (after ?? before)!;
    const outcomes =
      before && after
        ? [...outcomesOf({ before, after })]
        : before?.endpoints.length
          ? [removal(subject, successors.has(subject))]
          : [];
    if (before && after) successors.set(before.subject, subject);
    changes.push(...outcomes.map((effect) => ({ ...effect, subject })));
    for (const each of compareEndpoints(models, { before, after }, keep)) {
      endpoints.push(each.status === 'unchanged' && outcomes.length > 0 ? { ...each, status: 'changed' } : each);
      changes.push(...each.effects.map((effect) => ({ ...effect, subject, port: each.endpoint.port })));
    }
  }

  changes.push(
    ...privateLinkChanges(models),
    ...outsideRuleChanges(models),
    ...sharedSettingChanges(models, successors),
  );
  const findings = compareFindings(results, successors);
  const isChanged = changes.length + findings.added.length + findings.resolved.length > 0;
  // Among changes of one kind, those that bring a new error come first, so that a long report does not fold them away.
  const failing = new Set(findings.added.filter(isFailure).map(({ subject }) => subject));
  const rank = (change: Change) => 2 * rankOf(change) + Number(!failing.has(change.subject));
  return {
    ...results,
    findings,
    verdict:
      changes.some(needsReview) || findings.added.some(isFailure) ? 'review' : isChanged ? 'harmless' : 'unchanged',
    endpoints: endpoints.sort(
      ({ endpoint: a }, { endpoint: b }) => compareText(a.subject.id, b.subject.id) || (a.port ?? 0) - (b.port ?? 0),
    ),
    changes: changes.sort(
      (a, b) => rank(a) - rank(b) || compareText(a.subject.id, b.subject.id) || (a.port ?? 0) - (b.port ?? 0),
    ),
    notes: [...sides.notes, ...sameUnknowns(endpoints), ...sameUnread(sides.after, changes)],
  };
}

/** Closing a port narrows access. Losing a whole cluster or load balancer is more than that, and is also how a wrong path looks. */
function removal(subject: Subject, stays: boolean): Effect {
  if (stays) return { kind: 'outage', message: 'It no longer has a load balancer, so its address goes away.' };
  const fate = isResource(subject)
    ? 'CloudFormation deletes it, unless a DeletionPolicy or deletion protection keeps it'
    : 'its load balancer goes when the object is deleted or pruned';
  return { kind: 'outage', message: `It is removed: ${fate}.` };
}

/** A part that cannot be read, and is not the very same as before, may do anything. */
function unreadChanges({ before, after }: Both<Inputs>): Change[] {
  const keyOf = ({ subject, cause, content = '' }: Unread) =>
    `${cause} ${isResource(subject) ? `${subject.id} ${identityOf(subject.properties)}` : content}`;
  const known = new Set(before.unread.map(keyOf));
  return after.unread
    .filter((part) => !known.has(keyOf(part)))
    .map(({ subject, cause, fix }) => ({
      kind: 'unknown',
      subject,
      fix,
      message: `It is new or has changed, and cannot be compared. ${cause}`,
    }));
}

function sameUnknowns(endpoints: readonly EndpointDiff[]): string[] {
  const ids = endpoints
    .filter(
      ({ before, after, effects }) =>
        before && after && after.unknowns.length > 0 && !effects.some(({ kind }) => kind === 'unknown'),
    )
    .map(({ endpoint }) => endpoint.subject.id);
  return ids.length === 0
    ? []
    : [
        `Who can reach ${listSome([...new Set(ids)], 3)} also depends on something outside the input. It is named alike on both sides, and taken to be the same.`,
      ];
}

function sameUnread({ unread }: Inputs, changes: readonly Change[]): string[] {
  const reported = new Set(changes.map(({ subject }) => subject));
  return unread
    .filter(({ subject }) => !reported.has(subject))
    .map(({ subject, cause }) => `${subject.id} is compared on neither side. ${cause}`);
}
