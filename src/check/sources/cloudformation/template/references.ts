import { Resource, resourceOf } from './resource';
import { unique } from '../../../collections';
import { choicesOf, partsOf, unresolvedIn, Written } from '../../../model/data';

/** The resources of these types that a value refers to: at any depth, in joined text, or under a condition. */
export function resourcesIn(value: Written, ...types: string[]): Resource[] {
  const candidates = unresolvedIn(value).flatMap((each) => choicesOf(each));
  const parts = candidates.flatMap((choice) => partsOf(choice.value));
  return unique(parts.flatMap((part) => resourceOf(part, ...types) ?? []));
}
