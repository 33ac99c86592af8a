import { NamedSubject } from './source';
import { groupBy } from '../collections';

/** Subjects with the same ID get their longer IDs, and at last a number. */
export function makeIdsUnique(subjects: readonly NamedSubject[]): void {
  const clashes = () => [...groupBy(subjects, ({ subject }) => subject.id).values()].filter((same) => same.length > 1);
  for (let level = 0; ; level++) {
    const renamable = clashes()
      .flat()
      .filter((named) => level < named.longerIds().length);
    if (renamable.length === 0) break;
    for (const { subject, longerIds } of renamable) subject.id = longerIds()[level];
  }
  for (const [, ...others] of clashes()) others.forEach(({ subject }, index) => (subject.id += `#${index + 2}`));
}
