import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { parseDocuments } from '../../../../src/check/sources/documents/parse';
import { findingsIn } from '../../../support/check';
import { LOOSE_MANIFESTS } from '../../../support/kubectl-yaml';

const parse = (text: string) => parseDocuments(text, '(standard input)');

test.each(LOOSE_MANIFESTS)('%j is read as kubectl reads it', (text, spec) => {
  expect(parse(text).map(({ value }: any) => value.spec)).toEqual([spec]);
});

test('lines stay those of the file', () => {
  const [, document] = parse('a: 1\n---\nb:\n  c: [\n1,\n2]\nd: 1');
  expect([['b', 'c', 1], ['d']].map(document.lineOf)).toEqual([6, 7]);
});

test('the rest of a document is not changed by what is forgiven in it', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab :#-"\'\n[]{,|&\\'), maxLength: 30 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(
        text.map((key) => `k${key}`),
        tie('value'),
        { maxKeys: 3 },
      ),
    ),
  }));
  fc.assert(
    fc.property(value, fc.boolean(), fc.boolean(), (root, isFlow, indentSeq) => {
      const collectionStyle = isFlow ? 'flow' : 'block';
      const yaml = `root:\n${stringify(root, { lineWidth: 20, minContentWidth: 5, collectionStyle, indentSeq }).replace(/^(?=.)/gm, '  ')}`;
      let strict: any;
      try {
        strict = parse(yaml)[0].value;
      } catch {
        // Shifting the text can spoil a block scalar's stated indentation.
        fc.pre(false);
      }
      expect(parse(`loose: [\n1]\n${yaml}`)[0].value).toEqual({ ...strict, loose: [1] });
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['a bracket that stays open', 'a: [1,\nb: 2\nc: 3'],
  ['a comment in JSON, which would become a part of a key', '{ "apiVersion": "v1", "kind": "K", // why\n"a": 1 }'],
  ['a template with a trailing comma', '{ "Resources": { "apiVersion": 1 }, }'],
])('%s is still refused', (_, text) => {
  expect(() => parse(text)).toThrow(/not valid/);
});

test('a repeated key gets a warning on an object that is judged', () => {
  const item = (kind: string, name: string, spec: string) =>
    `- apiVersion: v1\n  kind: ${kind}\n  metadata: { name: ${name} }\n  spec: { ${spec} }\n`;
  const warnings = (...items: string[]) =>
    findingsIn(`apiVersion: v1\nkind: List\nitems:\n${items.join('')}`, 'key-repeated');
  const twice = 'type: ClusterIP, type: NodePort';
  expect(warnings(item('Service', 'a', ''), item('Service', 'b', twice), item('Service', 'c', ''))).toMatchObject([
    { resource: 'Service/b', line: 11, message: expect.stringContaining('"type"') },
  ]);
  expect(warnings(item('Pod', 'a', twice))).toEqual([]);
});

test('a mistake below something that is forgiven is pointed to', () => {
  const fix = expect.stringContaining('near line 4');
  expect(() => parse('a: [\n1]\nb: 1\n  c: 2')).toThrow(expect.objectContaining({ fix }));
});
