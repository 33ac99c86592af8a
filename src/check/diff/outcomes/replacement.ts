import { quote } from '../../../core/text';
import { keyOf } from '../../model/aws/catalog';
import { at, identityOf, isAbsent, isFields, isList, isOpaque, Maybe, nameOf } from '../../model/values';
import { Reference, Resource } from '../../read/inputs';
import { Effect } from '../change';
import { Both } from '../pair';
import { opaqueIn } from '../reach';
import { physicalNameOf, placeOf } from '../subjects';

/** Why CloudFormation makes a resource anew, as a clause. */
export interface Cause {
  readonly clause: string;
  /** False where a value that is not known may turn out to be the old one. */
  readonly isSure: boolean;
}

/** A property of both sides. `path` has dots between its steps. */
export function propertyOf({ before, after }: Both<Resource>, path: string): Both<Maybe> {
  return { before: at(before.properties, ...path.split('.')), after: at(after.properties, ...path.split('.')) };
}

export function isChanged({ before, after }: Both<Maybe>): boolean {
  return keyOf(before) !== keyOf(after);
}

export function valueText(value: Maybe): string {
  return isOpaque(value) ? nameOf(value) : quote(nameOf(value));
}

/** The changes to properties that cannot be updated. Writing out a default counts, since CloudFormation compares what is written. */
export function changedProperties(resources: Both<Resource>, paths: readonly string[]): Cause[] {
  return paths.flatMap((path) => {
    const { before, after } = propertyOf(resources, path);
    if (!isChanged({ before, after })) return [];
    const [old, now] = [opaqueIn(before), opaqueIn(after)];
    const isSure = [...old, ...now].every((part) => part instanceof Reference) && old.length === now.length;
    if (isAbsent(before) || isAbsent(after)) {
      return [{ clause: `${path} is ${isAbsent(before) ? 'added' : 'removed'}`, isSure: true }];
    }
    const values = [before, after].some((value) => isList(value) || isFields(value))
      ? ''
      : ` from ${valueText(before)} to ${valueText(after)}`;
    return [{ clause: `${path} changes${values}`, isSure }];
  });
}

/** CloudFormation knows a resource only by its stack and logical ID. */
export function movedCauses({ before, after }: Both<Resource>): Cause[] {
  if (placeOf(before) === placeOf(after)) return [];
  const clause =
    before.stack === after.stack
      ? `its logical ID changes from ${before.logicalId} to ${after.logicalId}`
      : 'it moves to another stack';
  return [{ clause, isSure: true }];
}

/** The new resource is made while the old one still has the name. */
export function nameClash(noun: string, resources: Both<Resource>, causes: readonly Cause[]): Effect | undefined {
  const name = physicalNameOf(resources.after);
  if (causes.length === 0 || isAbsent(name) || identityOf(name) !== identityOf(physicalNameOf(resources.before))) {
    return undefined;
  }
  const isSure = causes.some((cause) => cause.isSure);
  return {
    kind: isSure ? 'update-fails' : 'unknown',
    message: `${noun} ${isSure ? 'must' : 'may have to'} be replaced, since ${clausesOf(causes)}, but the old one holds the name ${valueText(name)}.`,
    fix: 'Undo that change, or change the name too.',
  };
}

export function clausesOf(causes: readonly Cause[]): string {
  return causes.map(({ clause }) => clause).join(' and ');
}

/** What comes of replacing a cluster or a load balancer. */
export function replacementEffect(
  noun: string,
  resources: Both<Resource>,
  causes: readonly Cause[],
  consequence: string,
): Effect | undefined {
  if (causes.length === 0) return undefined;
  const isSure = causes.some((cause) => cause.isSure);
  const isRenamed =
    resources.before.stack === resources.after.stack && resources.before.logicalId !== resources.after.logicalId;
  return (
    nameClash(noun, resources, causes) ?? {
      kind: isSure ? 'replaced' : 'unknown',
      message: `${noun} ${isSure ? 'is' : 'may be'} replaced, since ${clausesOf(causes)}. ${consequence}`,
      fix: isRenamed
        ? `To keep it, keep the logical ID ${resources.before.logicalId} (in CDK, overrideLogicalId).`
        : undefined,
    }
  );
}
