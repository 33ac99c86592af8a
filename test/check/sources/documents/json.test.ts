import * as fc from 'fast-check';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { parseJson } from '../../../../src/check/sources/documents/json';
import { parseDocuments } from '../../../../src/check/sources/documents/parse';

const pathsIn = (value: any): (string | number)[][] =>
  typeof value !== 'object' || value === null
    ? []
    : Object.keys(value).flatMap((key) =>
        [[], ...pathsIn(value[key])].map((rest) => [Array.isArray(value) ? Number(key) : key, ...rest]),
      );

test('the line of every member is the one that a full parser finds', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a{}[]",:\\ ') });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      text,
      fc.integer(),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(text, tie('value'), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(value, (document) => {
      const json = `\n${JSON.stringify(document, null, 1)}`;
      const [{ lineOf }, tree] = [parseJson(json), parseTree(json)!];
      const paths = pathsIn(document);
      expect(paths.map(lineOf)).toEqual(
        paths.map((path) => json.slice(0, findNodeAtLocation(tree, path)!.offset).split('\n').length),
      );
    }),
  );
});

test('a member after a long flat list is found', () => {
  expect(parseJson(`{"list": [${'"]",\n'.repeat(5000)}""],\n"last": 1}`).lineOf(['last'])).toBe(5002);
});

describe('a key that is given twice', () => {
  test.each([
    '{"a": 1,\n"a": 2}',
    '{"a": 1,\n"\\u0061": 2}',
    '{"a\\\\": 1,\n"a\\\\": 2}',
    '[{"b": ["\\"", "\\\\", "\\\\\\""], "a": {"a": 1},\n"a": {"a": 2}}]',
  ])('is refused with its line in %s', (text) => {
    expect(() => parseJson(text)).toThrow(
      expect.objectContaining({ message: expect.stringContaining('twice'), line: 2 }),
    );
  });

  test('is found whatever the strings around it hold', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a":\\ ') }).map((each) => JSON.stringify(each));
    fc.assert(
      fc.property(text, fc.array(text), (key, others) => {
        expect(() => parseJson(`[[${others}], {${key}: 1, ${key}: 2}]`)).toThrow('twice');
      }),
    );
  });

  test('passes with the same value, or in another object', () => {
    expect(parseJson('{"a": [1] , "b": {"a": 2}, "a": [1]}').value).toEqual({ a: [1], b: { a: 2 } });
  });

  test('cannot hide nesting past the limit', () => {
    expect(() => parseJson(`{"a": ${'['.repeat(100_000)}${']'.repeat(100_000)}, "a": 1}`)).toThrow('100 levels');
  });
});

describe('a stream of objects', () => {
  const parse = (text: string) => parseDocuments(text, 'stream.json');

  test('has the lines of the file', () => {
    const documents = parse('{"a": "}"}{"a": 2}\n\n{\n"a": {}}\n');
    expect(documents.map(({ value, lineOf }) => [value, lineOf(['a'])])).toEqual([
      [{ a: '}' }, 1],
      [{ a: 2 }, 1],
      [{ a: {} }, 4],
    ]);
  });

  test.each([
    ['{}\n{"a": 1,\n"a": 2}', 'twice', 3],
    ['{}\n{"a": 1', 'not valid JSON', 2],
    ['{}\n// note\n{}', 'not valid JSON', 2],
    ['{}\n[]', 'not valid JSON', 2],
  ])('%j is refused', (text, cause, line) => {
    expect(() => parse(text)).toThrow(expect.objectContaining({ message: expect.stringContaining(cause), line }));
  });

  test('is refused past the limit', () => {
    expect(() => parse('{}\n'.repeat(100_001))).toThrow('limit of 100000 documents');
  });
});
