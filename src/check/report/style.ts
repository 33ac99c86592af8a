import { printable } from '../../core/text';

const COLORS = { red: 31, green: 32, yellow: 33, cyan: 36, bold: 1, dim: 2 } as const;

export type Color = keyof typeof COLORS;

/** How a report may look. */
export interface Style {
  readonly color: boolean;
}

/** Lines of users' text, all in one color. */
interface Cell {
  readonly lines: readonly string[];
  readonly color?: Color;
}

/** Users' text, made safe for a terminal and then colored. */
export function paint(text: string, color: Color | undefined, style: Style): string {
  return color && style.color && text !== '' ? `\x1b[${COLORS[color]}m${printable(text)}\x1b[0m` : printable(text);
}

/** Aligned columns under a heading. */
export function columns(
  heading: readonly string[],
  rows: readonly (readonly (string | Cell)[])[],
  style: Style,
): string[] {
  const cells = [heading.map((text): Cell => ({ lines: [text], color: 'bold' })), ...rows].map((row) =>
    row.map((cell): Cell => (typeof cell === 'string' ? { lines: [cell] } : cell)),
  );
  const widths = heading.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, ...row[column].lines.map(widthOf)), 0),
  );
  return cells.flatMap((row) =>
    Array.from({ length: Math.max(...row.map(({ lines }) => lines.length)) }, (_, line) =>
      row
        .map(({ lines, color }, column) => padded(lines[line], widths[column], color, style))
        .join('  ')
        .trimEnd(),
    ),
  );
}

function padded(text: string | undefined, width: number, color: Color | undefined, style: Style): string {
  return text ? paint(text, color, style) + ' '.repeat(width - widthOf(text)) : ' '.repeat(width);
}

function widthOf(text: string): number {
  return [...printable(text)].length;
}
