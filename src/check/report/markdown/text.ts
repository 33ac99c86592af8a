import { once } from '../../../core/once';
import { printable } from '../../../core/text';

const LONGEST_NAME = 160;
const LONGEST_SENTENCE = 700;

/** A word that GitHub makes nothing of: no markup, link, mention, reference, emoji or formula. */
// As a literal, its Unicode classes would be built at every start of the command.
const inertWord = once(() => new RegExp(String.raw`^(?!.*(?:www\.|gh-\d))[\p{L}\p{N}"'(),./;%=+?-]*:?$`, 'iu'));

/** Keeps both ends, since construct paths differ at the end. */
export function clip(text: string, most: number): string {
  const characters = [...printable(text)];
  if (characters.length <= most) return characters.join('');
  const head = Math.floor(most / 3);
  return `${characters.slice(0, head).join('')}...${characters.slice(head + 3 - most).join('')}`;
}

/** A name as a code span, in which nothing is markup. */
export function code(text: string, most = LONGEST_NAME): string {
  const content = clip(text, most) || ' ';
  const backtickRuns = content.match(/`+/g) ?? [];
  const longestRun = Math.max(0, ...backtickRuns.map(({ length }) => length));
  const fence = '`'.repeat(longestRun + 1);
  return fence.length > 1 ? `${fence} ${content} ${fence}` : `${fence}${content}${fence}`;
}

/**
 * A sentence that may hold users' text, for anywhere but the start of a line.
 * Escapes would not do: GitHub finds mentions and links after it has removed them, but never in a code span.
 */
export function prose(text: string): string {
  return clip(text, LONGEST_SENTENCE)
    .split(' ')
    .map((word) => {
      if (inertWord().test(word)) return word;
      const [, start, inner, end] = /^(\(?)(.+?)(\)?[.,;:]?)$/su.exec(word)!;
      return start + code(inner, LONGEST_SENTENCE) + end;
    })
    .join(' ');
}

/** The first few names, one to a line of a table cell. */
export function codeLines(names: readonly string[], most: number): string {
  return [
    ...names.slice(0, most).map((name) => code(name)),
    ...(names.length > most ? [`and ${names.length - most} more`] : []),
  ].join('<br>');
}
