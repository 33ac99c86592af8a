import { isDeepStrictEqual } from 'node:util';
import { Composer, CST, isAlias, isMap, isScalar, isSeq, Lexer, ParsedNode, Parser, Tags, YAMLMap } from 'yaml';
import { BadInput, Document, entriesOf, offsetAt, Position, Raw, repeatedKey, tooDeep } from './document';
import { LIMITS } from './limits';
import { lineFinder } from '../../../core/lines';
import { quote } from '../../../core/text';

/** kubectl and CloudFormation read YAML 1.1, where `yes` is a boolean, but leave dates and 12:30 as text. */
const OPTIONS = {
  version: '1.1',
  customTags: (tags: Tags) =>
    tags.filter(
      (tag) => typeof tag !== 'string' && tag.format !== 'TIME' && /:(map|seq|str|null|bool|int|float)$/.test(tag.tag),
    ),
  resolveKnownTags: false,
  // The library's check takes quadratic time.
  uniqueKeys: false,
} as const;

/** Every document of a stream, with CloudFormation's short tags written out. */
export function parseYaml(text: string): Document[] {
  const lineAt = lineFinder(text);
  const converter = new Converter(lineAt);
  const documents: Document[] = [];
  let start = 0;
  for (const {
    errors: [error],
    contents,
    range,
  } of new Composer(OPTIONS).compose(tokensOf(text, lineAt))) {
    if (error) throw syntaxFault(text, error.message, lineAt(error.pos[0]));
    const root: Position = { offset: contents?.range[0] ?? start };
    const value = converter.convert(contents, root, 1);
    documents.push({ value, lineOf: (path) => lineAt(offsetAt(root, path)), source: text.slice(start, range[2]) });
    start = range[2];
  }
  return documents;
}

/** Depth and size are checked here, before anything recurses. */
function* tokensOf(text: string, lineAt: (offset: number) => number): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      // The library would go on to describe every later fault too.
      if (token.type === 'error') {
        throw syntaxFault(text, `${token.message} ${quote(token.source)}`, lineAt(token.offset));
      }
      yield token;
      count = 0;
    }
    if (++count > LIMITS.yamlTokens) {
      throw new BadInput(
        `A document has more than the limit of ${LIMITS.yamlTokens} words and symbols.`,
        'Split it with ---, or save it as JSON.',
        lineAt(parser.offset),
      );
    }
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep(lineAt(parser.offset));
  }
  yield* parser.end();
}

/** Likely causes of a syntax error, which the parser reports by their effect. */
const TELLTALES: readonly [RegExp, string][] = [
  [/^```/m, 'It has a Markdown code fence; remove the lines of ```.'],
  [/^ *\u00a0|[:-]\u00a0/m, 'It has no-break spaces, as text from a web page does; replace them with plain ones.'],
  [
    /\.(Values|Release)\./,
    'It looks like a Helm template. Render it first: helm template CHART | kube-perimeter check -',
  ],
];

function syntaxFault(text: string, message: string, line: number): BadInput {
  const usual = /^Missing closing|sufficiently indented/.test(message)
    ? 'Close the quote or bracket. If it goes on over several lines, indent those further than its key, as YAML requires and kubectl does not.'
    : 'Correct it there. Indent with spaces, and quote text that holds ": " or starts with a symbol.';
  const fix = TELLTALES.find(([sign]) => sign.test(text))?.[1] ?? usual;
  return new BadInput(`The file is not valid YAML: ${message.split('\n')[0]}.`, fix, line);
}

const CHARACTERS_PER_VALUE = 32;

interface Anchored {
  readonly value: unknown;
  readonly size: number;
  readonly height: number;
}

class Converter {
  private readonly anchors = new Map<string, Anchored>();
  private values = 0;
  private aliased = 0;
  private deepest = 0;

  constructor(private readonly lineAt: (offset: number) => number) {}

  convert(node: ParsedNode | null, position: Position, depth: number): unknown {
    if (!node) return null;
    if (isAlias(node)) return this.expand(node.source, node.range[0], depth);

    const [valuesBefore, deepestBefore] = [this.values++, this.deepest];
    this.deepest = depth;
    // An alias inside its own anchor then finds nothing.
    if (node.anchor) this.anchors.delete(node.anchor);
    const value = withTag(node.tag, this.content(node, position, depth));
    if (node.anchor) {
      this.anchors.set(node.anchor, { value, size: this.values - valuesBefore, height: this.deepest - depth });
    }
    this.deepest = Math.max(this.deepest, deepestBefore);
    return value;
  }

  private content(node: ParsedNode, position: Position, depth: number): unknown {
    if (isScalar(node)) this.values += Math.floor(node.source.length / CHARACTERS_PER_VALUE);
    if (isScalar(node)) {
      return typeof node.value === 'number' && !Number.isFinite(node.value) ? node.source : node.value;
    }
    const members = (position.members = new Map<string | number, Position>());
    if (isMap(node)) return this.mapping(node, members, depth);
    return !isSeq(node)
      ? null
      : node.items.map((item, index) => {
          members.set(index, { offset: item.range[0] });
          return this.convert(item, members.get(index)!, depth + 1);
        });
  }

  private mapping(node: YAMLMap.Parsed, members: Map<string | number, Position>, depth: number): Raw {
    const fields = new Map<string, unknown>();
    const merged = new Map<string, unknown>();
    for (const pair of node.items) {
      const position: Position = { offset: (pair.key ?? node).range[0] };
      const name = this.convert(pair.key, { ...position }, depth + 1);
      if (typeof name === 'object' && name !== null) {
        throw new BadInput(
          'A key is a list or a mapping, as an unrendered {{ placeholder }} is.',
          'Render the template first, such as with: helm template CHART | kube-perimeter check -',
          this.lineAt(position.offset),
        );
      }
      const key = isScalar(pair.key) ? pair.key.source : String(name);
      const value = this.convert(pair.value, position, depth + 1);
      if (key === '<<') {
        this.merge(value, merged, fields, position);
        continue;
      }
      if (fields.has(key) && !isDeepStrictEqual(fields.get(key), value)) {
        throw repeatedKey(quote(key), this.lineAt(position.offset));
      }
      fields.set(key, value);
      members.set(key, position);
    }
    for (const [key, value] of merged) if (!fields.has(key)) fields.set(key, value);
    return Object.fromEntries(fields);
  }

  /** YAML lets a key that is written earlier win over a merge, and kubectl lets the merge win. */
  private merge(
    sources: unknown,
    merged: Map<string, unknown>,
    written: ReadonlyMap<string, unknown>,
    { offset }: Position,
  ): void {
    // In a list of merges, the first wins for both.
    for (const [key, value] of new Map([sources].flat().reverse().flatMap(entriesOf))) {
      const earlier = written.has(key) ? written : merged;
      if (earlier.has(key) && !isDeepStrictEqual(earlier.get(key), value)) {
        throw new BadInput(
          `The merge (<<) brings another value for ${quote(key)}, which is set above it. kubectl takes the merged one, and other programs do not.`,
          'Put one << first in the mapping, and the keys that override it below.',
          this.lineAt(offset),
        );
      }
      merged.set(key, value);
    }
  }

  private expand(name: string, offset: number, depth: number): unknown {
    const anchored = this.anchors.get(name);
    if (!anchored) {
      throw new BadInput(
        `The alias ${quote(`*${name}`)} has no finished anchor before it.`,
        'Define the anchor first, or quote the text if it is no alias.',
        this.lineAt(offset),
      );
    }
    this.values += anchored.size;
    this.aliased += anchored.size;
    this.deepest = Math.max(this.deepest, depth + anchored.height);
    if (this.deepest > LIMITS.nesting + 1) throw tooDeep(this.lineAt(offset));
    if (this.aliased > LIMITS.expandedValues) {
      throw new BadInput(
        `Aliases expand to more than the limit of ${LIMITS.expandedValues} values.`,
        'Use fewer aliases of aliases.',
        this.lineAt(offset),
      );
    }
    return anchored.value;
  }
}

function withTag(tag: string | undefined, value: unknown): unknown {
  if (!tag || !/^![A-Za-z]/.test(tag)) return value;
  const name = tag.slice(1);
  return { [name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`]: value };
}
