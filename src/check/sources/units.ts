import { Unit } from '../model/unit';

/** A unit of its own, until evidence joins it to another. */
export function newUnit(isListed = false): Unit & { readonly bases: Set<Unit> } {
  return { isListed, bases: new Set() };
}

/** Which units have turned out to be one. */
export class Units {
  private readonly joinedTo = new Map<Unit, Unit>();

  join(a: Unit, b: Unit): void {
    const kept = this.resolve(a);
    const absorbed = this.resolve(b);
    if (kept !== absorbed) this.joinedTo.set(absorbed, kept);
  }

  /** The unit that stands for this one and for all that it is joined to. */
  resolve(unit: Unit): Unit {
    let current = unit;
    while (this.joinedTo.has(current)) current = this.joinedTo.get(current)!;
    if (current !== unit) this.joinedTo.set(unit, current);
    return current;
  }
}
