import { PerimeterError } from './errors';
import { Bounds, isWithin } from './limits';
import { quote } from './text';

/** Returns a whole number that lies within its bounds, and refuses any other. */
export function requireWithin(where: string, name: string, value: number, bounds: Bounds, unit = ''): number {
  if (isWithin(value, bounds)) return value;
  const suffix = unit && ` ${unit}`;
  throw new PerimeterError('out-of-range', {
    where,
    problem: `${name} is ${typeof value === 'number' ? value : quote(value)}${suffix}.`,
    fix: `Use a whole number from ${bounds.min} to ${bounds.max}${suffix}.`,
  });
}

export function requireReason(where: string, reason: string | undefined): string {
  if (typeof reason === 'string' && reason.trim() !== '') return reason.trim();
  throw new PerimeterError('reason-required', {
    where,
    problem: `The reason is ${quote(reason)}.`,
    fix: 'Say why this is intended, for whoever reviews it.',
  });
}
