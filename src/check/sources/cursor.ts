import {
  booleanOf,
  choicesOf,
  isAbsent,
  isList,
  isMapping,
  isUnresolved,
  numberOf,
  textOf,
  Written,
} from '../model/data';
import { FieldPath, Subject } from '../model/subject';
import { Uncertainty } from '../model/uncertainty';
import { Field, Origin, Value, valueFrom } from '../model/value';

/** A nested field. Whatever lies inside an unresolved value is that same unresolved value, and never absent. */
export function at(value: Written, ...path: FieldPath): Written {
  return path.reduce(memberOf, value) ?? undefined;
}

function memberOf(value: Written, step: string | number): Written {
  if (isUnresolved(value)) return value;
  if (isList(value)) return typeof step === 'number' ? value[step] : undefined;
  // Names that every object inherits, such as "constructor", are not fields.
  return isMapping(value) && (Object.hasOwn(value, step) || !(step in Object.prototype)) ? value[step] : undefined;
}

/** How a format spells its fields. */
export interface Notation {
  /** What the format's users call the field at a path. */
  propertyName(path: FieldPath): string;
  /** What a value stands for, where that is not what it says. */
  interpret?(written: Written): Written;
}

/** A field of a subject, from which a source reaches the fields inside it and reads them with their origins. */
export class Cursor implements Field {
  constructor(
    private readonly notation: Notation,
    readonly subject: Subject,
    readonly path: FieldPath,
    readonly written: Written,
  ) {}

  get origin(): Origin {
    const { subject, path } = this;
    return { subject, path, property: this.notation.propertyName(path), isDefault: !this.isSet };
  }

  get isSet(): boolean {
    return !isAbsent(this.written);
  }

  /** The field alone, to put in the model. */
  get field(): Field {
    return { origin: this.origin, written: this.written };
  }

  at(...path: FieldPath): Cursor {
    const { notation } = this;
    const interpreted = (value: Written) => (notation.interpret ? notation.interpret(value) : value);
    const written = path.reduce((value: Written, step) => interpreted(at(value, step)), this.written);
    return new Cursor(notation, this.subject, [...this.path, ...path], written);
  }

  /** The same place, holding another value. */
  holding(written: Written): Cursor {
    return new Cursor(this.notation, this.subject, this.path, written);
  }

  /** The same field, which messages call by another name. */
  named(property: string): Cursor {
    return new Cursor({ ...this.notation, propertyName: () => property }, this.subject, this.path, this.written);
  }

  /** This field, or the other if nothing is written here. */
  or(other: Cursor): Cursor {
    return this.isSet || !other.isSet ? this : other;
  }

  /** The items of a list. Any other value, an unknown one included, counts as its only item. */
  items(): Cursor[] {
    const items = isList(this.written) ? this.written.map((_, index) => this.at(index)) : [this];
    return items.filter(({ isSet }) => isSet);
  }

  /** Like `items`, but each candidate of an unknown becomes an item that may be there. */
  choices(doubt?: Uncertainty): { item: Cursor; doubt?: Uncertainty }[] {
    return this.items().flatMap((item) =>
      choicesOf([item.written!], doubt).map((choice) => ({ item: item.holding(choice.value), doubt: choice.doubt })),
    );
  }

  /** `fallback` is the format's default. Without one, a field that is not written is unknown. */
  text(fallback?: string): Value<string> {
    return valueFrom(this, textOf(this.written, fallback));
  }

  number(fallback?: number): Value<number> {
    return valueFrom(this, numberOf(this.written, fallback));
  }

  boolean(fallback?: boolean): Value<boolean> {
    return valueFrom(this, booleanOf(this.written, fallback));
  }
}
