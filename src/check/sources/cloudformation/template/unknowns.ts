import { Data, identityOf, isUnresolved, nameOf, Unknown, Written } from '../../../model/data';
import { Uncertainty } from '../../../model/uncertainty';

/** An intrinsic function that cannot be evaluated, such as `Fn::Select` of a VPC's IPv6 blocks. */
export class Computed extends Unknown {
  /** Without a cause, it is that of the first argument that is unresolved. */
  constructor(
    readonly fn: string,
    readonly args: readonly Data[],
    cause?: Uncertainty,
  ) {
    super(
      cause ?? args.flat().find(isUnresolved)?.cause ?? { kind: 'invalid-arguments', name: fn },
      fn + identityOf(args),
    );
  }

  override get name(): string {
    return `${this.fn}(${this.args.map(nameOf).join(', ')})`;
  }
}

/** One of several values, or that value itself if they are all the same. */
export function oneOf(cause: Uncertainty, identity: string, values: readonly Written[]): Written {
  if (new Set(values.map(identityOf)).size === 1) return values[0];
  const outcomes = values.map((value) => value ?? null);
  const flat = outcomes.flatMap((value) => (value instanceof Unknown && value.candidates) || [value]);
  const candidates = [...new Map(flat.map((value) => [identityOf(value), value])).values()];
  return new Unknown(cause, identity + identityOf(outcomes), { candidates });
}
