import { BUDGET } from './comment';
import { clip } from './text';
import { Endpoint } from '../../reach/endpoints';

const MOST_ENDPOINTS = 6;
const MOST_LABEL_LINES = 4;
const LONGEST_LABEL_LINE = 48;

/** Fixed colors, dark on light, that read on both of GitHub's themes. */
const LOOKS = {
  plain: 'fill:#f6f8fa,stroke:#8c959f,color:#1f2328',
  alarm: 'fill:#ffebe9,stroke:#cf222e,stroke-width:2px,color:#1f2328',
  doubt: 'fill:#fff8c5,stroke:#9a6700,color:#1f2328',
  gone: 'fill:#dafbe1,stroke:#1a7f37,stroke-dasharray:4 3,color:#1f2328',
} as const;

const MARKED_ARROWS = { gained: '==>|gained|', lost: '-.->|lost|' } as const;

export type Look = keyof typeof LOOKS;

/** Sources that share an arrow. */
interface Arrival {
  readonly names: readonly string[];
  readonly look: Look;
  /** On the arrow, so that color is never the only mark. */
  readonly mark?: 'gained' | 'lost';
}

/** One endpoint, with who comes to it. */
export interface Figure {
  readonly endpoint: Endpoint;
  readonly arrivals: readonly Arrival[];
  readonly look: Look;
  /** What happens to it, in a few words. */
  readonly caption?: string;
}

/**
 * A Mermaid picture of sources, endpoints and targets.
 *
 * @param figures the most important first, since only the first few are drawn
 */
export function pictureBlocks(figures: readonly Figure[], noun: string): string[] {
  let count = Math.min(figures.length, MOST_ENDPOINTS);
  while (count > 0 && flowchart(figures.slice(0, count)).length > BUDGET.picture) count--;
  return [
    ...(count > 0 ? [flowchart(figures.slice(0, count))] : []),
    ...(count < figures.length ? [`The picture shows ${count} of ${figures.length} ${noun}, the gravest first.`] : []),
  ];
}

function flowchart(figures: readonly Figure[]): string {
  const nodes = new Map<string, string>();
  const lines: string[] = [];
  // Equal sources, and equal targets, are drawn once.
  const node = (key: string, [open, close]: readonly [string, string], texts: readonly string[], look: Look) => {
    const identity = JSON.stringify([key, look, texts]);
    if (!nodes.has(identity)) {
      nodes.set(identity, `n${nodes.size}`);
      lines.push(`${nodes.get(identity)}${open}"${labelOf(texts)}"${close}:::${look}`);
    }
    return nodes.get(identity)!;
  };
  figures.forEach(({ endpoint: { subject, kind, port, targets }, arrivals, look, caption }, index) => {
    const self = node(
      `endpoint ${index}`,
      ['[', ']'],
      [subject.id, `${kind}, port ${port ?? 'unknown'}`, ...(caption ? [caption] : [])],
      look,
    );
    for (const { names, look: own, mark } of arrivals.filter((arrival) => arrival.names.length > 0)) {
      const arrow = mark ? MARKED_ARROWS[mark] : '-->';
      lines.push(`${node('sources', ['(', ')'], names, own)} ${arrow} ${self}`);
    }
    if (targets.length > 0) lines.push(`${self} --> ${node('targets', ['[[', ']]'], targets, 'plain')}`);
  });
  const classes = Object.entries(LOOKS).map(([name, style]) => `classDef ${name} ${style}`);
  return ['```mermaid', 'flowchart LR', ...[...lines, ...classes].map((line) => `  ${line}`), '```'].join('\n');
}

function labelOf(texts: readonly string[]): string {
  const shown =
    texts.length > MOST_LABEL_LINES
      ? [...texts.slice(0, MOST_LABEL_LINES - 1), `and ${texts.length - MOST_LABEL_LINES + 1} more`]
      : texts;
  return shown.map((text) => escaped(clip(text, LONGEST_LABEL_LINE))).join('<br>');
}

/** Mermaid reads Markdown, HTML, formulas and icons in a label, so all that could be one of them is written as a number. */
function escaped(text: string): string {
  return text.replace(/(?<=\d)\.(?=\d)|(?<=[a-z\d])-|([^A-Za-z\d ,/])/gu, (whole, other?: string) =>
    other ? `#${other.codePointAt(0)};` : whole,
  );
}
