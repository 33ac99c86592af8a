import { Fault } from './fault';
import { quote } from '../text';

/** That a match condition reads attributes which only some requests have, and never tests for them. */
export function unguardedCondition(expression: string): Fault | undefined {
  const read = /\brequest\s*\.\s*((?:nonR|r)esourceAttributes)\s*\.\s*\w/.exec(expression);
  const isGuarded = /\bhas\s*\(\s*request\s*\.\s*(nonR|r)esourceAttributes\s*\)/.test(expression);
  if (!read || isGuarded) return undefined;
  return {
    problem: `The match condition ${quote(expression)} fails on requests that have no ${read[1]}, and the failure policy then decides.`,
    fix: `Guard it with has(request.${read[1]}).`,
  };
}
