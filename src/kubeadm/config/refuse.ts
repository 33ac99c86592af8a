import { Token } from 'aws-cdk-lib';
import type { ErrorCode, WarningCode } from '../../core/codes';
import { PerimeterError, Warning } from '../../core/errors';
import { Fault } from '../../core/kubeadm/fault';
import { isCleanPath } from '../../core/kubeadm/names';
import { quote } from '../../core/text';

/** Refuses the first of the faults, if there is one. */
export function refuseAny(code: ErrorCode, where: string, faults: Iterable<Fault>): void {
  for (const { problem, fix } of faults) throw new PerimeterError(code, { where, problem, fix });
}

export function warningOf(code: WarningCode, { problem, fix }: Fault): Warning {
  return { code, message: `${problem} ${fix}` };
}

/** Refuses a text that fails a test. A token passes as unknown. */
export function requireText(
  where: string,
  name: string,
  value: string | undefined,
  isValid: (text: string) => boolean,
  fix: string,
): void {
  if (value === undefined) return;
  if (typeof value === 'string' && (Token.isUnresolved(value) || isValid(value))) return;
  throw new PerimeterError('kubeadm-invalid-value', { where, problem: `${name} is ${quote(value)}.`, fix });
}

export function requireKnown(where: string, name: string, value: unknown): void {
  if (!Token.isUnresolved(value)) return;
  throw new PerimeterError('token-not-allowed', {
    where,
    problem: `${name} is a token, but shapes the files at synthesis.`,
    fix: 'Give a literal value.',
  });
}

/** Refuses a list token, and a lone string from an untyped caller, which would be read as a list of letters. */
export function requireList(
  where: string,
  name: string,
  value: unknown,
  code: ErrorCode = 'kubeadm-invalid-value',
): void {
  requireKnown(where, name, value);
  if (value === undefined || Array.isArray(value)) return;
  throw new PerimeterError(code, { where, problem: `${name} is ${quote(value)}.`, fix: 'Give a list.' });
}

export function requirePath(where: string, name: string, path: string): void {
  requireKnown(where, name, path);
  requireText(
    where,
    name,
    path ?? '',
    isCleanPath,
    'Give an absolute path, with no "..", doubled slash or trailing slash.',
  );
}
