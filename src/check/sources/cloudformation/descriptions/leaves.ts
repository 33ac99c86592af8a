import { isList, isMapping, Unknown, Written } from '../../../model/data';
import { Computed } from '../template/unknowns';

/** The texts and references that a value is made of, or may be. */
export function leavesOf(value: Written): Written[] {
  const leaves: Written[] = [];
  // Conditions may share their branches, and a set's loop visits each only once.
  const pending = new Set([value]);
  for (const next of pending) {
    const inner = innerValues(next);
    if (inner) for (const each of inner) pending.add(each);
    else leaves.push(next);
  }
  return leaves;
}

function innerValues(value: Written): readonly Written[] | undefined {
  if (value instanceof Computed) return value.args;
  if (value instanceof Unknown) return [...(value.parts ?? []), ...(value.candidates ?? [])];
  if (isList(value)) return value;
  return isMapping(value) ? Object.values(value) : undefined;
}
