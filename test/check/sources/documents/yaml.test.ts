import * as fc from 'fast-check';
import { isMap, isSeq, LineCounter, parseDocument, stringify } from 'yaml';
import { parseDocuments } from '../../../../src/check/sources/documents/parse';

const parse = (text: string) => parseDocuments(text, 'file.yaml');
const valuesOf = (text: string) => parse(text).map(({ value }) => value);

test.each<[string, unknown]>([
  ['', null],
  ['~', null],
  ['y', true],
  ['Off', false],
  ['oN', 'oN'],
  ['"yes"', 'yes'],
  ['010', 8],
  ['089', 89],
  ['-0x1F', -31],
  ['0b11', 3],
  ['1_000', 1000],
  ['1e3', 1000],
  ['.5', 0.5],
  ['1e999', '1e999'],
  ['.inf', '.inf'],
  ['12:30', '12:30'],
  ['2010-09-09', '2010-09-09'],
  ['10.0.0.0', '10.0.0.0'],
  ['!!str 1', '1'],
  ['!!int "1"', 1],
  ['!Ref 443', { Ref: '443' }],
  ['!GetAZs', { 'Fn::GetAZs': '' }],
  ['!If [a, 1, no]', { 'Fn::If': ['a', 1, false] }],
])('%j is %j', (text, value) => {
  expect(valuesOf(`a: ${text}`)).toEqual([{ a: value }]);
});

test('keys stay as they were written, and none reaches the prototype', () => {
  const [value] = valuesOf('on: 1\n010: 2\n__proto__: { a: 3 }');
  expect(Object.keys(value as object)).toEqual(['on', '010', '__proto__']);
});

/** The path of every member of a node of the other parser, and where it starts. */
function* membersOf(node: any, path: (string | number)[] = []): Generator<[(string | number)[], number]> {
  if (!isMap(node) && !isSeq(node)) return;
  for (const [index, item] of node.items.entries() as Iterable<[number, any]>) {
    const [step, start, value] = isMap(node) ? [item.key.source, item.key, item.value] : [index, item, item];
    yield [[...path, step], start.range[0]];
    yield* membersOf(value, [...path, step]);
  }
}

test('values and lines are those that another parser finds', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab:#-"\n[,') });
  const key = fc.stringMatching(/^k[a-z]{0,3}$/);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      text,
      fc.integer(),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(key, tie('value'), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(value, (root) => {
      const yaml = stringify({ root }, { version: '1.1' });
      const lineCounter = new LineCounter();
      const members = [...membersOf(parseDocument(yaml, { lineCounter }).contents)];
      const [, document] = parse(`first: 1\n---\n${yaml}`);
      expect(document.value).toEqual({ root });
      expect(members.map(([path]) => document.lineOf(path))).toEqual(
        members.map(([, offset]) => lineCounter.linePos(offset).line + 2),
      );
    }),
    { numRuns: 500 },
  );
});

test.each<[string, unknown[]]>([
  ['# nothing\n', []],
  ['---\n---\na: 1', [null, { a: 1 }]],
  ['%YAML 1.1\n# note\n---\na: 1\n...\n%YAML 1.1\n--- b\n...\nc', [{ a: 1 }, 'b', 'c']],
  ['a: |\n  ---\n  ...\n---a: 1', [{ a: '---\n...\n', '---a': 1 }]],
  ['a: 1\r\n---\r\nb: 2\r\n', [{ a: 1 }, { b: 2 }]],
  ['a: &x 1\n---\nb: *x', [{ a: 1 }, { b: 1 }]],
])('the documents of %j', (text, values) => {
  expect(valuesOf(text)).toEqual(values);
});

test('each document has its own comments', () => {
  expect(parse('# one\n---\na: 1\n# two\n---\n# three\nb: 2').map(({ source }) => source)).toEqual([
    '# one\n---\na: 1\n# two\n',
    '---\n# three\nb: 2',
  ]);
});

const nested = (levels: number) => `a: ${'['.repeat(levels - 1)}1${']'.repeat(levels - 1)}`;

test('nesting up to the limit is read', () => {
  expect(JSON.stringify(valuesOf(nested(100))).split('[')).toHaveLength(101);
});

test.each<[string, string, string, number | undefined]>([
  ['a key without a colon', 'a: 1\n---\nb: 1\nc\nd: 1', 'not valid YAML', 4],
  ['a control character', 'a: 1\nb: x\x1by', 'non-printable', 2],
  ['a mistake in a document that is too long to parse again', `a: ${'x'.repeat(2_000_000)}\n\tb: 1`, 'tab', 2],
  ['one level too many', nested(101), 'limit of 100 levels', 1],
  ['far too many levels', nested(100_000), 'limit of 100 levels', 1],
  ['too many entries', `a: 1\n---\nb: [${'1,'.repeat(2_000_000)}]`, 'limit of 2000000 keys', 2],
  ['too many documents', '---\n'.repeat(100_001), 'limit of 100000 documents', undefined],
])('%s is refused', (_, text, cause, line) => {
  expect(() => parse(text)).toThrow(expect.objectContaining({ message: expect.stringContaining(cause), line }));
});
