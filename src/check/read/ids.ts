import { Subject } from './inputs';

/** Makes IDs unique: those that clash get their longer name, and then a number. */
export function makeIdsUnique<Item extends Subject>(items: readonly Item[], longerName: (item: Item) => string): void {
  const counts = new Map<string, number>();
  const count = (id: string) => counts.set(id, (counts.get(id) ?? 0) + 1).get(id)!;
  for (const { id } of items) count(id);

  const clashing = items.filter(({ id }) => counts.get(id)! > 1);
  for (const { id } of clashing) counts.delete(id);
  for (const item of clashing) {
    const name = longerName(item);
    const number = count(name);
    (item as { id: string }).id = number === 1 ? name : `${name}#${number}`;
  }
}
