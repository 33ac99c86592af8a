import { quote } from '../../core/text';
import { Computed, Reference, Resource, Unknown, Value } from '../read/inputs';
import { isFields, isList, isOpaque, partsOf, reasonOf } from '../read/values';

export { identityOf, isFields, isList, isOpaque, partsOf } from '../read/values';

/** A property that may not have been written. */
export type Maybe = Value | undefined;

export function isAbsent(value: Maybe): value is null | undefined {
  return value === undefined || value === null;
}

/** A nested property. Whatever lies inside an unsettled value is that same unsettled value, never absent. */
export function at(value: Maybe, ...path: string[]): Maybe {
  return path.reduce(memberOf, value) ?? undefined;
}

function memberOf(value: Maybe, name: string): Maybe {
  if (!isFields(value)) return isOpaque(value) ? value : undefined;
  return Object.hasOwn(value, name) || !(name in Object.prototype) ? value[name] : undefined;
}

/** A scalar as CloudFormation passes it on. `fallback` stands in for an absent value only; any other gives undefined. */
export function textOf(value: Maybe, fallback?: string): string | undefined {
  if (isAbsent(value)) return fallback;
  return typeof value === 'object' ? undefined : String(value);
}

/** Takes `"443"` for 443. `fallback` is as for `textOf`. */
export function numberOf(value: Maybe, fallback?: number): number | undefined {
  if (isAbsent(value)) return fallback;
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : undefined;
}

/** Takes `"true"` for true, in any case. `fallback` is as for `textOf`. */
export function booleanOf(value: Maybe, fallback?: boolean): boolean | undefined {
  if (isAbsent(value)) return fallback;
  const text = textOf(value)?.toLowerCase();
  return text === 'true' || text === 'false' ? text === 'true' : undefined;
}

/** The items of a list. A value that is not a list, an unknown one included, counts as its only item. */
export function listOf(value: Maybe): Value[] {
  if (isAbsent(value)) return [];
  return isList(value) ? value.filter((item) => !isAbsent(item)) : [value];
}

/** An item that a list holds, or may hold. */
export interface Item {
  readonly value: Value;
  /** Why it may not be there. */
  readonly doubt?: string;
}

/** Like `listOf`, but opens the choices of an unknown condition into items that may be there. */
export function itemsOf(value: Maybe, doubt?: string): Item[] {
  if (isAbsent(value)) return [];
  return listOf(value).flatMap((item) =>
    item instanceof Unknown && item.candidates
      ? item.candidates.flatMap((candidate) => itemsOf(candidate, doubt ?? item.reason))
      : { value: item, doubt },
  );
}

/** Whether a list is empty, or is so under some choice of unknown conditions. */
export function mayBeEmpty(value: Maybe): boolean {
  return isAbsent(value) || listOf(value).every((item) => item instanceof Unknown && item.candidates?.some(mayBeEmpty));
}

/** Whether envsubst, Flux, Kustomize, Argo CD or a person is to fill a part of the text in before it is used. */
export function hasPlaceholder(text: string): boolean {
  return /\$[{(]?[A-Za-z_]|\{\{|<[A-Za-z][^<>]*>|^__\w+__$|^%\w+%$/.test(text);
}

/** The known end of a text, which is all of it if it is settled. */
export function endingOf(value: Maybe): string {
  return textOf(partsOf(value).at(-1)) ?? '';
}

/** The resource that a value refers to, if it has one of these types. */
export function resourceOf(value: Maybe, ...types: string[]): Resource | undefined {
  return value instanceof Reference && types.includes(value.resource.type) ? value.resource : undefined;
}

/** A value as a name in a message. It does not depend on the file that the value is in. */
export function nameOf(value: Maybe): string {
  if (value instanceof Reference) {
    return value.attribute ? `${value.resource.id}.${value.attribute}` : value.resource.id;
  }
  if (isList(value)) return `[${value.map(nameOf).join(', ')}]`;
  if (!(value instanceof Unknown)) return textOf(value) ?? (isAbsent(value) ? 'nothing' : 'an object');
  if (value.parts) return value.parts.map((part) => (typeof part === 'string' ? part : `\${${nameOf(part)}}`)).join('');
  if (value.candidates) return value.candidates.map(nameOf).join(' or ');
  return value instanceof Computed
    ? `${value.fn}(${value.args.map(nameOf).join(', ')})`
    : value.identity.replace(/^parameter .*\./s, 'parameter ');
}

/** Why a value could not be read, as a clause. */
export function whyUnknown(value: Maybe): string {
  if (isOpaque(value)) return reasonOf(value);
  if (isAbsent(value)) return 'a required value is missing';
  return typeof value === 'object'
    ? 'a list or an object stands in place of a single value'
    : `${quote(value)} is not a valid value`;
}

/** How many items a list surely has. */
export function leastLength(value: Maybe): number {
  return isList(value) ? value.filter((item) => !mayBeEmpty(item)).length : 0;
}
