import { Admission, EVERYBODY, intersect, unite } from './admission';

/** One thing on a path that a connection must get past. */
export interface Step {
  readonly admission: Admission;
  /**
   * Set where the step lies outside the input and can only turn clients away, as the routes of an imported subnet do.
   * Exposure takes it to be open, which is the worst case; a path through it is not surely reachable.
   */
  readonly assumption?: string;
  /** The assumption is about a subnet's routes or network ACL, for which a user can vouch. */
  readonly isUnseenSubnet?: boolean;
  /** What happens to someone here, as a clause. Undefined where passing is not worth a word. */
  describe(passed: boolean, who: string): string | undefined;
}

/** Steps in a row, or alternative ways. */
export type Gate = Step | { readonly all: readonly Gate[] } | { readonly any: readonly Gate[] };

export const OPEN: Gate = { all: [] };

/** A step that reads the same for everyone. */
export function step(admission: Admission, passes: string | undefined, blocks = passes): Step {
  return { admission, describe: (passed) => (passed ? passes : blocks) };
}

export function assumed(assumption: string, admission = EVERYBODY): Step {
  return { admission, assumption, describe: () => undefined };
}

export function unseenSubnet(assumption: string): Step {
  return { ...assumed(assumption), isUnseenSubnet: true };
}

/** Who gets through, given who gets past each step. */
export function through(gate: Gate, past: (step: Step) => Admission = ({ admission }) => admission): Admission {
  if ('any' in gate) return unite(gate.any.map((way) => through(way, past)));
  if ('all' in gate) return gate.all.map((next) => through(next, past)).reduce(intersect, EVERYBODY);
  return past(gate);
}
