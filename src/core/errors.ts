import type { ErrorCode, WarningCode } from './codes';
import { printable } from './text';

/** The prefix of every code, context key and metadata key of ours. */
export const NAMESPACE = 'cdk-kube-perimeter';

/** Why input was refused. */
export interface Refusal {
  /** A construct path, a file and line, or the call that got the value. */
  readonly where: string;
  /** What is wrong, with the value, as a sentence. */
  readonly problem: string;
  /** What to do about it, as a sentence. */
  readonly fix: string;
}

/** A refusal of the user's input. The code is part of the message, which is all that reaches other jsii languages. */
export class PerimeterError extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly refusal: Refusal,
  ) {
    super(printable(`[${NAMESPACE}:${code}] ${refusal.where}: ${refusal.problem} ${refusal.fix}`));
    this.name = 'PerimeterError';
  }
}

/** Something that is probably wrong, or cannot be known. */
export interface Warning {
  readonly code: WarningCode;
  readonly message: string;
}

/** A warning as one line, for plain values that have no construct to annotate. */
export function warningText({ code, message }: Warning): string {
  return printable(`[${NAMESPACE}:${code}] ${message}`);
}
