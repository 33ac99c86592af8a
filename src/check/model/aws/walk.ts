import { Admission, NOBODY, Party, passing } from './admission';
import { Gate, Step, through } from './gate';

/** `partial` is for a source of which some part surely gets through, and some surely does not. */
export type Verdict = 'reachable' | 'blocked' | 'partial' | 'unknown';

/** A verdict, with the steps of the path or those that block it, as clauses. */
export interface Trace {
  readonly verdict: Verdict;
  readonly steps: readonly string[];
}

export interface Traveller extends Party {
  readonly name: string;
  /** Whether the routes and network ACLs that are not in the input are taken to let it pass. */
  readonly assumeOpenSubnets?: boolean;
}

type Passer = Omit<Traveller, 'name'>;

function past(step: Step, party: Passer): Admission {
  const admission = passing(step.admission, party);
  const isVouchedFor = step.isUnseenSubnet && party.assumeOpenSubnets;
  return step.assumption && !isVouchedFor ? { ...admission, sure: NOBODY.sure } : admission;
}

export function verdictAt(gate: Gate, party: Passer): Verdict {
  const { sure, possible } = through(gate, (step) => past(step, party));
  if (possible.isEmpty) return 'blocked';
  if (sure.contains(party.addresses)) return 'reachable';
  return !sure.isEmpty && !possible.contains(party.addresses) ? 'partial' : 'unknown';
}

/** Follows someone through a gate. */
export function walk(gate: Gate, who: Traveller): Trace {
  return { verdict: verdictAt(gate, who), steps: [...new Set(explain(gate, who))] };
}

function explain(gate: Gate, who: Traveller): string[] {
  const verdict = verdictAt(gate, who);
  if ('any' in gate) {
    const open = gate.any.find((way) => verdictAt(way, who) === 'reachable');
    const ways = open ? [open] : gate.any.filter((way) => verdict === 'blocked' || verdictAt(way, who) !== 'blocked');
    return ways.flatMap((way) => explain(way, who));
  }
  if ('all' in gate) {
    const first = gate.all.find((next) => verdictAt(next, who) === 'blocked');
    return (first ? [first] : gate.all).flatMap((next) => explain(next, who));
  }
  const { doubts } = gate.admission;
  if (verdict === 'unknown') {
    return gate.assumption
      ? [gate.assumption]
      : doubts.length > 0
        ? [...doubts]
        : ['a security group is known only after deployment'];
  }
  return [gate.describe(verdict === 'reachable', verdict === 'partial' ? `all of ${who.name}` : who.name) ?? []].flat();
}
