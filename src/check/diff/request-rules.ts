// The rules of a listener. One that takes fewer requests hands the rest to later ones, which may ask less of them.
import { Counterparts, Identify } from './counterparts';
import { itemsOnlyIn } from './fields';
import { rangesBeyond } from './provisions';
import { listSome } from '../../core/text';
import { Change, Effect } from '../change';
import { groupBy, unique } from '../collections';
import { Condition, Description, RequestRule } from '../description';
import { nameOf } from '../model/data';
import { Both } from '../pair';

/** One way in which a rule's conditions change. */
interface Shift {
  readonly takes: 'more' | 'fewer';
  readonly clause: string;
}

export class RequestRules {
  private readonly identify: Identify;
  /** By listener, in NEW: the priority of the last rule that forwards, and of the last that does so without sign-in. */
  private readonly lastForwards = new Map<string, { any: number; open: number }>();

  constructor(private readonly counterparts: Counterparts) {
    this.identify = counterparts.identify;
    const current = [...counterparts.pairs.map(({ after }) => after), ...counterparts.added];
    const rules = current.flatMap(({ requestRule }) => requestRule ?? []);
    const last = (some: RequestRule[]) => some.reduce((most, { priority }) => Math.max(most, priority ?? Infinity), 0);
    for (const [listener, own] of groupBy(rules, (rule) => this.identify(rule.listener))) {
      // Without the listener itself, its other rules are not known.
      if (!own.some(({ priority }) => priority === Infinity)) continue;
      const forwarding = own.filter(({ forwards }) => forwards);
      this.lastForwards.set(listener, {
        any: last(forwarding),
        open: last(forwarding.filter(({ signsIn }) => !signsIn)),
      });
    }
  }

  changes({ before, after }: Partial<Both<Description>>): Change[] {
    const { subject } = (after ?? before)!;
    return this.effects(before?.requestRule, after?.requestRule).map((effect) => ({ ...effect, subject }));
  }

  /** Rules that change places. New numbers in the same order are no change. */
  reorderings(): Change[] {
    const staying = this.counterparts.pairs.flatMap(
      ({ before: { requestRule: old }, after: { requestRule: now, subject } }) =>
        old?.priority !== undefined && now?.priority !== undefined
          ? { subject, listener: this.identify(now.listener), was: old.priority, is: now.priority }
          : [],
    );
    return [...groupBy(staying, ({ listener }) => listener).values()].flatMap((rules) => {
      rules.sort((a, b) => a.is - b.is);
      return rules.slice(1).flatMap((next, index): Change[] => {
        const { subject, was } = rules[index];
        return was > next.was
          ? [{ kind: 'setting', subject, message: `Its priority puts it ahead of ${next.subject.id}.` }]
          : [];
      });
    });
  }

  private effects(before: RequestRule | undefined, after: RequestRule | undefined): Effect[] {
    if (!before) {
      return after ? [this.effectOf(after, { takes: 'more', clause: `A new rule takes ${requestsOf(after)}` })] : [];
    }
    if (!after) {
      return [this.effectOf(before, { takes: 'fewer', clause: `The rule for ${requestsOf(before)} is removed` })];
    }

    const shifts = unique([...before.conditions.keys(), ...after.conditions.keys()]).flatMap((name) =>
      this.shifts(name, before.conditions.get(name), after.conditions.get(name)),
    );
    const effects = shifts.map((shift) => this.effectOf(shift.takes === 'more' ? after : before, shift));
    if (before.forwards === after.forwards) return effects;
    const outcome: Effect = after.forwards
      ? { kind: 'wider', message: `It now forwards ${requestsOf(after)}, which it used to answer itself.` }
      : { kind: 'narrower', message: `It no longer forwards ${requestsOf(before)}.` };
    return [outcome, ...effects];
  }

  private shifts(name: string, before: Condition | undefined, after: Condition | undefined): Shift[] {
    if (!before) return [{ takes: 'fewer', clause: `It gains the condition ${conditionText(name, after!)}` }];
    if (!after) return [{ takes: 'more', clause: `It loses the condition ${conditionText(name, before)}` }];

    const shift = (takes: Shift['takes'], verb: string, { values, kind }: Condition, other: Condition): Shift[] => {
      const own =
        kind === 'addresses'
          ? rangesBeyond(values, other.values, this.identify)
          : itemsOnlyIn(values, other.values, this.identify).map(nameOf);
      const which = kind === 'secret' ? 'a value' : listSome(own);
      return own.length > 0 ? [{ takes, clause: `Its condition ${name} ${verb} ${which}` }] : [];
    };
    return [...shift('more', 'gains', after, before), ...shift('fewer', 'loses', before, after)];
  }

  private effectOf(rule: RequestRule, { takes, clause }: Shift): Effect {
    if (takes === 'more') {
      return rule.forwards
        ? { kind: 'wider', message: `${clause}, so it forwards more requests.` }
        : { kind: 'narrower', message: `${clause}, so it answers more requests itself.` };
    }
    if (!this.guardsLaterRules(rule)) return { kind: rule.forwards ? 'narrower' : 'other', message: `${clause}.` };
    const which = rule.forwards ? 'had to sign in' : 'it answered itself';
    return { kind: 'wider', message: `${clause}, so a later rule may forward requests that ${which}.` };
  }

  private guardsLaterRules({ listener, priority = 0, forwards, signsIn }: RequestRule): boolean {
    if (forwards && !signsIn) return false;
    const last = this.lastForwards.get(this.identify(listener));
    return !last || (forwards ? last.open : last.any) >= Math.max(priority, 1);
  }
}

function requestsOf({ conditions, priority }: RequestRule): string {
  if (conditions.size === 0) return priority === Infinity ? 'the requests that no rule takes' : 'some requests';
  return `requests with ${Array.from(conditions, ([name, condition]) => conditionText(name, condition)).join(' and ')}`;
}

function conditionText(name: string, { values, kind }: Condition): string {
  return kind === 'secret' ? name : `${name} ${listSome(values.map(nameOf), 3)}`;
}
