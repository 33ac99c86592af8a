import { Duration, Token } from 'aws-cdk-lib';
import { Bounds } from '../core/limits';
import { requireWithin } from '../core/validate';

/** Like `requireWithin`, but a token passes as unknown. */
export function numberWithin(where: string, name: string, value: number, bounds: Bounds): number {
  return Token.isUnresolved(value) ? value : requireWithin(where, name, value, bounds);
}

/** A duration in whole seconds within bounds. A token passes as unknown. */
export function secondsWithin(where: string, name: string, duration: Duration, bounds: Bounds): number {
  if (duration.isUnresolved()) return duration.toSeconds();
  return requireWithin(where, name, duration.toMilliseconds() / 1000, bounds, 'seconds');
}
