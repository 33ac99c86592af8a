import { isList, isScalar, Written } from '../../../model/data';
import { BadInput, entriesOf, isRaw } from '../../documents/document';
import { LIMITS } from '../../documents/limits';

/**
 * The entries of a template's section, with each `Fn::ForEach` written out.
 * A loop over a list that is not known stays as it is.
 */
export function expandLoops(section: unknown, evaluate: (raw: unknown) => Written): [string, unknown][] {
  let values = 0;
  const spend = (count: number) => {
    values += count;
    if (values > LIMITS.expandedValues) {
      throw new BadInput(
        `Fn::ForEach expands to more than the limit of ${LIMITS.expandedValues} values.`,
        'Loop over less.',
      );
    }
  };

  const bind = (raw: unknown, name: string, item: string): unknown => {
    spend(1);
    if (Array.isArray(raw)) return raw.map((each) => bind(each, name, item));
    if (!isRaw(raw)) return raw;
    if (raw.Ref === name) return item;
    const fill = (text: string) => {
      spend((text.length * item.length) >> 10);
      return text
        .split(`\${${name}}`)
        .join(item)
        .split(`&{${name}}`)
        .join(item.replace(/[^A-Za-z0-9]/g, ''));
    };
    return Object.fromEntries(
      Object.entries(raw).map(([key, value]) => {
        const bound = bind(value, name, item);
        if (key !== 'Fn::Sub') return [fill(key), bound];
        return [key, [bound].flat().map((part) => (typeof part === 'string' ? fill(part) : part))];
      }),
    );
  };

  const expand = (raw: unknown): [string, unknown][] =>
    entriesOf(raw).flatMap(([key, value]) => {
      if (!key.startsWith('Fn::ForEach::') || !Array.isArray(value)) return [[key, value]];
      const [name, collection, body] = value;
      const items = evaluate(collection);
      if (typeof name !== 'string' || !isList(items) || !items.every(isScalar)) return [[key, value]];
      return items.flatMap((item) => expand(bind(body, name, String(item))));
    });
  return expand(section);
}
