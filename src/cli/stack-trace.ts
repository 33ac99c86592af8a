import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join } from 'node:path';

const LINE_AND_COLUMN = /^(\d+):(\d+)/;

/**
 * A stack trace with each place in the bundled command replaced by its place in the source.
 * Node does this itself only with --enable-source-maps, which would read the map at every start.
 */
export function withSourcePlaces(stack: string): string {
  const [start, ...afterEachMention] = stack.split(`${__filename}:`);
  if (afterEachMention.length === 0) return stack;

  const sourceMap = new SourceMap(JSON.parse(readFileSync(`${__filename}.map`, 'utf8')));
  const sourcePlace = (place: string, line: string, column: string) => {
    // A stack trace counts from 1, and a source map from 0.
    const entry = sourceMap.findEntry(Number(line) - 1, Number(column) - 1);
    if (!('originalSource' in entry)) return `${__filename}:${place}`;
    return `${join(__dirname, entry.originalSource)}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  };
  return start + afterEachMention.map((text) => text.replace(LINE_AND_COLUMN, sourcePlace)).join('');
}
