import { Resource, resourceOf } from './resource';
import { Computed } from './unknowns';
import { unique } from '../../../collections';
import { isList, isMapping, Reference, Unknown, Written } from '../../../model/data';

/** The resources of these types that a value refers to. */
export function resourcesIn(value: Written, ...types: string[]): Resource[] {
  return unique(referencesIn(value).flatMap((reference) => resourceOf(reference, ...types) ?? []));
}

/** At any depth: in joined text, the branches of a condition and the arguments of a function too. */
export function referencesIn(value: Written): Reference[] {
  // A set visits what is added while it is walked, and a value that is shared only once.
  const values = new Set([value]);
  for (const each of values) for (const inner of membersOf(each)) values.add(inner);
  return [...values].filter((each) => each instanceof Reference);
}

function membersOf(value: Written): readonly Written[] {
  if (value instanceof Computed) return value.args;
  if (value instanceof Unknown) return value.parts ?? value.candidates ?? [];
  if (isMapping(value)) return Object.values(value);
  return isList(value) ? value : [];
}
