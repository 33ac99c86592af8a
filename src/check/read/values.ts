import { Computed, Fields, Reference, Unknown, Value } from './inputs';
import { EVALUATION_LIMITS } from '../sources/documents/limits';

export type Scalar = string | number | boolean;
export type Opaque = Unknown | Reference;

const LONGEST_IDENTITY = 1000;

export function isScalar(value: unknown): value is Scalar {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
}

export function isOpaque(value: unknown): value is Opaque {
  return value instanceof Unknown || value instanceof Reference;
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function isFields(value: Value | undefined): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isOpaque(value);
}

/** Equal for two values that are surely the same. Scalars compare as text, as they do in CloudFormation. */
export function identityOf(value: Value | undefined): string {
  if (value instanceof Unknown) return value.identity;
  if (value instanceof Reference) {
    return `<${value.resource.stack}.${value.resource.logicalId}.${value.attribute ?? 'Ref'}>`;
  }
  if (isList(value)) return shortened(`[${value.map(identityOf).join()}]`);
  if (isFields(value)) {
    return shortened(
      `{${Object.keys(value)
        .sort()
        .map((key) => `${JSON.stringify(key)}:${identityOf(value[key])}`)
        .join()}}`,
    );
  }
  return isScalar(value) ? shortened(JSON.stringify(String(value))) : 'null';
}

function shortened(identity: string): string {
  if (identity.length <= LONGEST_IDENTITY) return identity;
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (require('node:crypto') as typeof import('node:crypto')).createHash('sha256').update(identity).digest('hex');
}

/** Why a value is not known, as a clause. */
export function reasonOf(value: Opaque): string {
  if (value instanceof Unknown) return value.reason;
  return `${value.attribute ? `${value.attribute} of ` : ''}${value.resource.id} is known only after deployment`;
}

/** The result of a function that cannot be evaluated, for the first reason found in its arguments. */
export function computed(fn: string, args: readonly Value[], reason?: string): Computed {
  const opaque = args.flat().find(isOpaque);
  return new Computed(
    reason ?? (opaque ? reasonOf(opaque) : `${fn} has arguments that it does not take`),
    fn + identityOf(args),
    fn,
    args,
  );
}

/** One of several values; that value itself if they are all the same. */
export function oneOf(reason: string, identity: string, candidates: readonly (Value | undefined)[]): Value | undefined {
  if (new Set(candidates.map(identityOf)).size === 1) return candidates[0];
  const flat = candidates.flatMap(
    (candidate) => (candidate instanceof Unknown && candidate.candidates) || [candidate ?? null],
  );
  const distinct = [...new Map(flat.map((value) => [identityOf(value), value])).values()];
  return new Unknown(reason, identity + identityOf(candidates.map((candidate) => candidate ?? null)), distinct);
}

/** The pieces of joined text; of any other value, the value itself. */
export function partsOf<Whole>(value: Whole): readonly (Whole | string | Opaque)[] {
  return (value instanceof Unknown && value.parts) || [value];
}

/** Pieces of text end to end. */
export function concatenate(pieces: readonly (Scalar | Opaque)[]): string | Opaque {
  const parts: (string | Opaque)[] = [];
  let length = 0;
  for (const piece of pieces) {
    for (const part of partsOf(piece)) {
      const next = isOpaque(part) ? part : String(part);
      length += typeof next === 'string' ? next.length : LONGEST_IDENTITY;
      if (length > EVALUATION_LIMITS.textLength) {
        return new Unknown('a joined text is too long to evaluate', `Fn::Join${identityOf(pieces)}`);
      }
      if (typeof next === 'string' && typeof parts.at(-1) === 'string') parts[parts.length - 1] += next;
      else if (next !== '') parts.push(next);
    }
  }
  if (parts.length <= 1) return parts[0] ?? '';
  return new Unknown(reasonOf(parts.find(isOpaque)!), `Fn::Join${identityOf(parts)}`, undefined, parts);
}
