import { Resource, resourceOf } from './resource';
import { Computed } from './unknowns';
import { unique } from '../../../collections';
import { isList, isMapping, Reference, Unknown, Written } from '../../../model/data';

/** The resources of these types that a value refers to. */
export function resourcesIn(value: Written, ...types: string[]): Resource[] {
  return unique(referencesIn(value).flatMap((reference) => resourceOf(reference, ...types) ?? []));
}

export function referencesIn(value: Written): Reference[] {
  return leavesOf(value).filter((leaf) => leaf instanceof Reference);
}

/** The texts and references that a value is made of, or may be: in joined text, the branches of a condition and the arguments of a function too. */
export function leavesOf(value: Written): Written[] {
  const leaves: Written[] = [];
  // A set visits what is added while it is walked, and a value that is shared only once.
  const pending = new Set([value]);
  for (const next of pending) {
    const members = membersOf(next);
    if (members) for (const member of members) pending.add(member);
    else leaves.push(next);
  }
  return leaves;
}

function membersOf(value: Written): readonly Written[] | undefined {
  if (value instanceof Computed) return value.args;
  if (value instanceof Unknown) return [...(value.parts ?? []), ...(value.candidates ?? [])];
  if (isMapping(value)) return Object.values(value);
  return isList(value) ? value : undefined;
}
