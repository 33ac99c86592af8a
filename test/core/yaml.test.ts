import * as fc from 'fast-check';
import { parseAllDocuments } from 'yaml';
import { toYaml } from '../../src/core/yaml';

const read = (text: string, version: '1.1' | '1.2') =>
  parseAllDocuments(text, { version }).map((document) => document.toJS());

const LOOKALIKES = [
  '10',
  '010',
  '0o10',
  '0X1F',
  '1_000',
  '1e3',
  'e3',
  '1:30',
  '.inf',
  'yes',
  'No',
  'y',
  'on',
  'OFF',
  '~',
  'null',
  '',
  '2026-01-01',
  '<<',
  '=',
  '*',
  'a:',
];

test.each(LOOKALIKES)('%j is quoted, as a key and as a value', (text) => {
  expect(toYaml({ [text]: text })).toBe(`"${text}": "${text}"\n`);
});

test('words stay plain, lines become a block, and shared objects get no alias', () => {
  const shared = { url: 'https://example.com:6443/a' };
  expect(toYaml({ a: shared, b: shared, absent: undefined }, { script: 'one\n  two\n', port: 1 })).toBe(
    'a:\n  url: https://example.com:6443/a\nb:\n  url: https://example.com:6443/a\n---\nscript: |\n  one\n    two\nport: 1\n',
  );
});

test('what YAML 1.1 reads as a line break is escaped', () => {
  expect(toYaml(['a\u0085b\u2028c'])).toBe('- "a\\u0085b\\u2028c"\n');
});

test('any text reads back the same under both versions', () => {
  const piece = fc.oneof(
    fc.constantFrom(...LOOKALIKES, '\n', ' ', '\t', '#', '---', '- ', 'a', '\\', '"'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, text, (key, value) => {
      const documents = [{ [key]: value, list: [value, { value }] }, { last: value }];
      for (const version of ['1.1', '1.2'] as const) expect(read(toYaml(...documents), version)).toEqual(documents);
    }),
    { numRuns: 500 },
  );
});
