import { Effect } from '../../../change';
import { identityOf, isAbsent, isList, isMapping, Reference, unresolvedIn, Written } from '../../../model/data';
import { Both, differ, mapBoth } from '../../../pair';
import { valueText } from '../../../wording/phrases';
import { at } from '../../cursor';
import { Resource } from '../template/resource';

/** Why CloudFormation makes a resource anew. */
export type Cause = {
  /** False where a value that is not known may turn out to be the old one. */
  readonly isSure: boolean;
} & (
  | { readonly kind: 'added' | 'removed'; readonly property: string }
  | { readonly kind: 'changed'; readonly property: string; readonly values: Both<Written> }
  | { readonly kind: 'renamed'; readonly logicalIds: Both<string> }
  | { readonly kind: 'moved' }
);

export function subjectsIn(owners: Both<{ readonly subject: Resource }>): Both<Resource> {
  return mapBoth(owners, ({ subject }) => subject);
}

/** A property on both sides. It has dots between its steps. */
export function propertyOf(resources: Both<Resource>, property: string): Both<Written> {
  return mapBoth(resources, ({ properties }) => at(properties, ...property.split('.')));
}

/** The changes to properties that cannot be updated. Writing out a default counts, since CloudFormation compares what is written. */
export function changedProperties(resources: Both<Resource>, properties: readonly string[]): Cause[] {
  return properties.flatMap((property): Cause[] => {
    const values = propertyOf(resources, property);
    if (!differ(values)) return [];
    if (isAbsent(values.before)) return [{ kind: 'added', property, isSure: true }];
    if (isAbsent(values.after)) return [{ kind: 'removed', property, isSure: true }];
    // References to two different resources surely differ. An unknown, or a reference beside a literal, may not.
    const { before, after } = mapBoth(values, unresolvedIn);
    const isSure = before.length === after.length && [...before, ...after].every((part) => part instanceof Reference);
    return [{ kind: 'changed', property, values, isSure }];
  });
}

/** CloudFormation knows a resource only by its stack and logical ID. */
export function moveOf(resources: Both<Resource>): Cause[] {
  const { before, after } = resources;
  if (before.address === after.address) return [];
  if (before.stack !== after.stack) return [{ kind: 'moved', isSure: true }];
  return [{ kind: 'renamed', logicalIds: mapBoth(resources, ({ logicalId }) => logicalId), isSure: true }];
}

export function isSurelyReplaced(causes: readonly Cause[]): boolean {
  return causes.some(({ isSure }) => isSure);
}

/** Whether the new resource needs the name that the old one still has. */
export function keepsItsName({ before, after }: Both<Resource>): boolean {
  return !isAbsent(after.physicalName) && identityOf(after.physicalName) === identityOf(before.physicalName);
}

export function* nameClash(noun: string, resources: Both<Resource>, causes: readonly Cause[]): Iterable<Effect> {
  if (causes.length === 0 || !keepsItsName(resources)) return;
  const isSure = isSurelyReplaced(causes);
  const name = valueText(resources.after.physicalName);
  yield {
    kind: isSure ? 'update-fails' : 'unknown',
    message: `${noun} ${isSure ? 'must' : 'may have to'} be replaced, since ${describeCauses(causes)}, but the old one holds the name ${name}.`,
    fix: 'Undo that change, or change the name too.',
  };
}

/** What comes of replacing a cluster or a load balancer. */
export function replacementEffects(
  noun: string,
  resources: Both<Resource>,
  causes: readonly Cause[],
  consequence: string,
): Iterable<Effect> {
  if (causes.length === 0 || keepsItsName(resources)) return nameClash(noun, resources, causes);
  const isSure = isSurelyReplaced(causes);
  const isRenamed = causes.some(({ kind }) => kind === 'renamed');
  return [
    {
      kind: isSure ? 'replaced' : 'unknown',
      message: `${noun} ${isSure ? 'is' : 'may be'} replaced, since ${describeCauses(causes)}. ${consequence}`,
      fix: isRenamed
        ? `To keep it, keep the logical ID ${resources.before.logicalId} (in CDK, overrideLogicalId).`
        : undefined,
    },
  ];
}

export function describeCauses(causes: readonly Cause[]): string {
  return causes.map(describeCause).join(' and ');
}

function describeCause(cause: Cause): string {
  switch (cause.kind) {
    case 'added':
    case 'removed':
      return `${cause.property} is ${cause.kind}`;
    case 'renamed':
      return `its logical ID changes from ${cause.logicalIds.before} to ${cause.logicalIds.after}`;
    case 'moved':
      return 'it moves to another stack';
    case 'changed': {
      const { before, after } = cause.values;
      const isTooLongToShow = [before, after].some((value) => isList(value) || isMapping(value));
      return `${cause.property} changes${isTooLongToShow ? '' : ` from ${valueText(before)} to ${valueText(after)}`}`;
    }
  }
}
