import { Token } from 'aws-cdk-lib';
import { PerimeterError } from '../core/errors';
import { PORTS } from '../core/limits';
import { requireWithin } from '../core/validate';

/** A port that becomes part of logical IDs, and so cannot be a token. */
export function knownPort(where: string, name: string, port: number): number {
  if (!Token.isUnresolved(port)) return requireWithin(where, name, port, PORTS);
  throw new PerimeterError('token-not-allowed', {
    where,
    problem: `${name} is a token, but listeners and rules are named after it.`,
    fix: 'Write the port as a number.',
  });
}
