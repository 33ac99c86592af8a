import * as fc from 'fast-check';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { parseJson } from '../../../src/check/sources/documents/json';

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
