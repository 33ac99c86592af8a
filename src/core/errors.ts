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

/**
 * A registered symbol is the same in every copy of this package.
 * It is permanent, so that releases recognise each other's errors.
 */
const PERIMETER_ERROR = Symbol.for(`${NAMESPACE}.PerimeterError`);

/**
 * The error that this library throws when it refuses its input.
 *
 * jsii cannot export a subclass of `Error`, so only TypeScript and JavaScript see this class.
 * Other languages get the message, which holds the code.
 *
 * @jsii ignore
 */
export class PerimeterError extends Error {
  /**
   * Whether a caught value is a `PerimeterError`.
   * Unlike `instanceof`, it also knows those of another copy of this package.
   */
  public static isPerimeterError(value: unknown): value is PerimeterError {
    return typeof value === 'object' && value !== null && PERIMETER_ERROR in value;
  }

  /** What was refused, such as `host-bits-set`. Codes are permanent; the words of the message are not. */
  public readonly code: ErrorCode;

  /** @internal */
  public readonly _refusal: Refusal;

  /** @internal */
  constructor(code: ErrorCode, refusal: Refusal) {
    super(printable(`[${NAMESPACE}:${code}] ${refusal.where}: ${refusal.problem} ${refusal.fix}`));
    this.code = code;
    this._refusal = refusal;
    this.name = 'PerimeterError';
    // Not enumerable, so that Node does not print it with an uncaught error.
    Object.defineProperty(this, PERIMETER_ERROR, { value: true });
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
