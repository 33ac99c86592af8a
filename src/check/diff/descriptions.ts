// Compares all that lies on a path and that the model does not hold.
import { CheckResult } from '..';
import { Counterparts, Identify } from './counterparts';
import { describeDifference, FieldDifference, fieldDifferences } from './fields';
import { provisionEffects, sharedProvisions } from './provisions';
import { RequestRules } from './request-rules';
import { Change } from '../change';
import { defined } from '../collections';
import { Description } from '../description';
import { Subject } from '../model/subject';
import { allOf, Both, mapBoth } from '../pair';

/** How many fields of one subject are named. */
const MOST_FIELDS = 10;

export function describedChanges(counterparts: Counterparts, results: Both<CheckResult>): Change[] {
  const rules = new RequestRules(counterparts);
  const owners = new Set([...results.before.endpoints, ...results.after.endpoints].map(({ subject }) => subject));

  const changes = allOf(counterparts).flatMap(({ before, after }) => {
    const present = defined([before, after]);
    if (!present.some(({ isOnPath }) => isOnPath)) return provisionEffects({ before, after }, counterparts.identify);
    const ownerCount = present.filter(({ subject }) => owners.has(subject)).length;
    // An endpoint that comes or goes is reported as a whole.
    if (ownerCount === 1) return [];
    if (!before || !after) return comingOrGoing({ before, after }, counterparts, rules);
    return [
      ...rules.changes({ before, after }),
      ...provisionEffects({ before, after }, counterparts.identify),
      ...fieldChanges({ before, after }, ownerCount === 0, counterparts.identify),
    ];
  });
  return [...changes, ...rules.reorderings()];
}

function comingOrGoing(sides: Partial<Both<Description>>, counterparts: Counterparts, rules: RequestRules): Change[] {
  const {
    subject,
    comesAndGoesQuietly,
    attachedTo = [],
    provisions = [],
    requestRule,
  } = (sides.after ?? sides.before)!;
  const holders = attachedTo.filter(counterparts.isOnBothSides);
  if (comesAndGoesQuietly || (attachedTo.length > 0 && holders.length === 0)) return [];
  if (requestRule) return rules.changes(sides);
  if (provisions.length > 0) return provisionEffects(sides, counterparts.identify);

  const attachment = holders.length > 0 ? `, which attaches to ${holders[0].id},` : '';
  const message = `This ${subject.type}${attachment} is ${sides.after ? 'new' : 'removed'}.`;
  return [{ kind: 'setting', subject, message }];
}

function fieldChanges(sides: Both<Description>, hasNoEndpoint: boolean, identify: Identify): Change[] {
  const { before, after } = sides;
  const parts = Array.from(after.parts ?? [], ([key, part]) => ({ before: before.parts?.get(key), after: part }));
  const compared = [
    mapBoth(sides, ({ fields }) => fields),
    mapBoth(sides, ({ modelledFields }) => (hasNoEndpoint ? modelledFields : undefined)),
    ...parts.filter((part) => part.before),
    ...sharedProvisions(sides, identify).map((pair) => mapBoth(pair, ({ details }) => details)),
  ];
  const differences = compared.flatMap((values) => fieldDifferences(values, identify));

  const { subject } = after;
  const changes = differences.slice(0, MOST_FIELDS).map((difference) => namedChange(after, difference));
  const more = differences.length - MOST_FIELDS;
  return more > 0 ? [...changes, moreFields(subject, more)] : changes;
}

function namedChange({ subject, fieldName }: Description, difference: FieldDifference): Change {
  const { path } = difference;
  const name = fieldName?.(path) ?? path.join('.');
  return {
    kind: 'setting',
    subject,
    location: subject.locate(path),
    message: `${describeDifference(difference, name)}.`,
  };
}

function moreFields(subject: Subject, count: number): Change {
  return {
    kind: 'setting',
    subject,
    message: count === 1 ? 'One more field changes.' : `${count} more fields change.`,
  };
}
