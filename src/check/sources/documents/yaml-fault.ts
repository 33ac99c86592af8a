import { Composer, CST, Parser } from 'yaml';
import { BadInput } from './document';
import { printable, quote } from '../../../core/text';

export interface SyntaxFault {
  readonly message: string;
  readonly offset: number;
}

/** The largest CloudFormation template. A longer document would take seconds to parse again. */
const MAX_REPARSED_LENGTH = 1024 * 1024;

/** Common causes of a syntax error, which the parser reports only by their effect. */
const LIKELY_CAUSES: readonly { readonly sign: RegExp; readonly fix: string }[] = [
  { sign: /^```/m, fix: 'It has a Markdown code fence; remove the lines of ```.' },
  {
    sign: /^ *\u00a0|[:-]\u00a0/m,
    fix: 'It has no-break spaces, as text from a web page does; replace them with plain ones.',
  },
  {
    sign: /\.(Values|Release)\./,
    fix: 'It looks like a Helm template. Render it first: helm template CHART | kube-perimeter check -',
  },
];

/**
 * The first syntax error of a document, as the slower "yaml" library sees it. It points at the start of a mistake,
 * such as a key without its colon, while js-yaml points at where it could not go on.
 */
export function firstFaultIn(source: string): SyntaxFault | undefined {
  if (source.length > MAX_REPARSED_LENGTH) return undefined;
  // Its search for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  try {
    const tokens: CST.Token[] = [];
    for (const token of new Parser().parse(source)) {
      // The parser would go on to describe every later fault too.
      if (token.type === 'error') return { message: `${token.message} ${quote(token.source)}`, offset: token.offset };
      tokens.push(token);
    }
    const [error] = [...composer.compose(tokens, true)].flatMap(({ errors }) => errors);
    return error && { message: error.message.split('\n')[0], offset: error.pos[0] };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** `laterLine` is where a parser stops that forgives what kubectl forgives. */
export function notYaml(
  message: string,
  { line, laterLine }: { line: number; laterLine: number },
  wholeFile: string,
): BadInput {
  return new BadInput(
    `The file is not valid YAML: ${printable(message)}.`,
    fixFor(message, wholeFile, laterLine),
    line,
  );
}

function fixFor(message: string, text: string, laterLine: number): string {
  const likely = LIKELY_CAUSES.find(({ sign }) => sign.test(text));
  if (likely) return likely.fix;
  if (/^Missing closing|sufficiently indented/.test(message)) {
    return `Close the quote or bracket. If it is closed further down, the mistake is near line ${laterLine}.`;
  }
  if (/non-printable|valid JSON character/.test(message)) return 'Remove the control character from that line.';
  return 'Correct it there. Indent with spaces, and quote text that holds ": " or starts with a symbol.';
}
