import { groupBy } from './collections';
import { resourceKeyOf, Written } from './model/data';

/** One thing on both sides. */
export interface Both<Item> {
  readonly before: Item;
  readonly after: Item;
}

export interface Pairing<Item> {
  readonly pairs: Both<Item>[];
  readonly removed: Item[];
  readonly added: Item[];
}

/** What an item is known by. One without a key is left for the next key. */
export type KeyOf<Item> = (item: Item) => string | undefined;

/** Pairs items by each key in turn. A key pairs only where it names exactly one item on each side, so nothing is guessed. */
export function pairBy<Item>(before: readonly Item[], after: readonly Item[], ...keys: KeyOf<Item>[]): Pairing<Item> {
  const removed = new Set(before);
  const added = new Set(after);
  const pairs: Both<Item>[] = [];
  for (const keyOf of keys) {
    const olds = groupBy(removed, keyOf);
    const news = groupBy(added, keyOf);
    for (const [key, [old, ...rivals]] of olds) {
      const matches = news.get(key);
      if (key === undefined || rivals.length > 0 || matches?.length !== 1) continue;
      pairs.push({ before: old, after: matches[0] });
      removed.delete(old);
      added.delete(matches[0]);
    }
  }
  return { pairs, removed: [...removed], added: [...added] };
}

/** Pairs the first of each key with the first, the second with the second, and so on. */
export function pairInOrder<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
): Pairing<Item> {
  const keys = new Map<Item, string>();
  for (const side of [before, after]) {
    for (const [key, items] of groupBy(side, keyOf)) items.forEach((item, index) => keys.set(item, `${index} ${key}`));
  }
  return pairBy(before, after, (item) => keys.get(item));
}

/** Every pair, and every item that has no partner. */
export function allOf<Item>({ pairs, removed, added }: Pairing<Item>): Partial<Both<Item>>[] {
  return [...pairs, ...removed.map((before) => ({ before })), ...added.map((after) => ({ after }))];
}

export function mapBoth<Item, Result>(
  { before, after }: Both<Item>,
  convert: (item: Item, side: keyof Both<Item>) => Result,
): Both<Result> {
  return { before: convert(before, 'before'), after: convert(after, 'after') };
}

/** Whether a field holds something else on the two sides. Two ways to name one resource are the same. */
export function differ({ before, after }: Both<Written>): boolean {
  return resourceKeyOf(before) !== resourceKeyOf(after);
}
