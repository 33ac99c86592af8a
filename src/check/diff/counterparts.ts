import { matchSubjects, Successors } from './subjects';
import { compareText, unique } from '../collections';
import { Description } from '../description';
import { identityOf, isAbsent, isList, isMapping, isUnresolved, partsOf, Reference, Written } from '../model/data';
import { Subject } from '../model/subject';
import { Both, KeyOf, mapBoth, pairBy, Pairing } from '../pair';

/** Equal for two values that mean the same, whichever side they are on. The order of a list does not count. */
export type Identify = (value: Written) => string;

export interface Counterparts extends Pairing<Description> {
  readonly identify: Identify;
  /** Whether a subject of either side has one on the other. */
  isOnBothSides(subject: Subject): boolean;
  descriptionOf(subject: Subject): Description | undefined;
}

/** Pairs the descriptions of what stays, and of what only gets another name. */
export function counterpartsOf(
  sides: Both<readonly Description[]>,
  linked: Successors,
  roots: Both<string>,
): Counterparts {
  // A source may describe more than it links, such as the objects in files that hold no endpoint.
  const known = new Set([...linked].flat());
  const others = mapBoth(sides, (side) => side.map(({ subject }) => subject).filter((each) => !known.has(each)));
  const successors = new Map([...linked, ...matchSubjects(others, roots)]);
  const staying = new Set([...successors].flat());
  const numbers = new Map([...successors].flatMap((pair, index) => pair.map((subject) => [subject, String(index)])));

  const addresses = new Set([...staying].map(({ address }) => address));
  const roughly = identifier((address) => (addresses.has(address) ? address : ''));
  const asNewcomer =
    (keyOf: KeyOf<Description>): KeyOf<Description> =>
    (description) => {
      const key = staying.has(description.subject) ? undefined : keyOf(description);
      return key === undefined ? undefined : `${description.subject.type} ${key}`;
    };
  const pairing = pairBy(
    sides.before,
    sides.after,
    ({ subject }) => numbers.get(subject),
    asNewcomer((description) => roughly(contentOf(description))),
    asNewcomer(({ isOnPath, requestRule }) => (isOnPath && !requestRule ? 'the only one left' : undefined)),
  );

  for (const { before, after } of pairing.pairs) successors.set(before.subject, after.subject);
  const renamed = new Map(Array.from(successors, ([before, after]) => [before.address, after.address]));
  const paired = new Set([...successors].flat());
  const bySubject = new Map([...sides.before, ...sides.after].map((each) => [each.subject, each]));
  return {
    ...pairing,
    descriptionOf: (subject) => bySubject.get(subject),
    identify: identifier((address) => renamed.get(address) ?? address),
    isOnBothSides: (subject) => paired.has(subject),
  };
}

function contentOf({ fields, modelledFields, parts, provisions = [], requestRule }: Description): Written {
  const conditions = Array.from(requestRule?.conditions ?? [], ([name, { values }]) => [name, values]);
  return {
    fields,
    modelledFields,
    conditions,
    parts: Object.fromEntries(parts ?? []),
    provisions: provisions.map(({ key }) => key),
  };
}

/** @param addressFor what stands for a resource that a value refers to */
function identifier(addressFor: (address: string) => string): Identify {
  return function identify(value: Written): string {
    if (isList(value)) {
      const items = unique(value.map(identify)).sort(compareText);
      return items.length === 0 ? 'null' : `[${items.join()}]`;
    }
    if (isMapping(value)) {
      const fields = Object.keys(value).map((key) => [JSON.stringify(key), identify(value[key])]);
      const written = fields.filter(([, field]) => field !== 'null').map((field) => field.join(':'));
      return `{${written.sort(compareText).join()}}`;
    }
    if (value instanceof Reference) {
      return `<${addressFor(value.subject.address)} ${value.identifiesSubject ? '' : value.attribute}>`;
    }
    const parts = isUnresolved(value) ? partsOf(value) : [];
    if (parts.length > 1) return `(${parts.map(identify).join()})`;
    return isAbsent(value) ? 'null' : identityOf(value);
  };
}
