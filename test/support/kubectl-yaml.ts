const HEAD = 'apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\n';
const JSON_HEAD = '{ "apiVersion": "example.com/v1", "kind": "Widget", "metadata": { "name": "a" },';

const SPECS: [string, object][] = [
  ['  a: [\n  1,\n2\n]\n  b: 3', { a: [1, 2], b: 3 }],
  ['  a: {\nb: 1,\n\tc: 2\n}', { a: { b: 1, c: 2 } }],
  ['  a:\n    [1,\n2]', { a: [1, 2] }],
  ['  a: &list [\n# it\'s ]\n  "b]", # c ]\n  it\'s, d#e\n]', { a: ['b]', "it's", 'd#e'] }],
  ['  a:\n  - [1,\n  2]\n  - b: "c\n  d"', { a: [[1, 2], { b: 'c d' }] }],
  ["  \"a: b\": 'it''s\n\nc'", { 'a: b': "it's\nc" }],
  ['  a: "b\\\nc \\\'d"', { a: "bc 'd" }],
  ['  a: |\n    b: [\n    "c\n  d: e\n    "f\n  g: [\n1]', { a: 'b: [\n"c\n', d: 'e "f', g: [1] }],
  ['  a: "b"#c\n  d: [1,#c\n  2]#c\n  e: |#c\n    f', { a: 'b', d: [1, 2], e: 'f\n' }],
  ['  a:\n  |\n    b', { a: 'b\n' }],
  ['  a: [cat, -]', { a: ['cat', '-'] }],
  ['  a: &key b\n  *key: 1', { a: 'b', b: 1 }],
  ['  a: 0o17\n  "<<": 1', { a: 15, '<<': 1 }],
  ['  a: { b: 1 }\n  a: { c: 2 }', { a: { c: 2 } }],
  ['  a: &a { c: 1 }\n  b: { c: 2, <<: *a }', { a: { c: 1 }, b: { c: 1 } }],
];

/** Objects that are not strictly YAML or JSON, each with the spec that kubectl reads. An end-to-end test asks kubectl. */
export const LOOSE_MANIFESTS: [string, object][] = [
  ...SPECS.map(([text, spec]): [string, object] => [`${HEAD}spec:\n${text}\n`, spec]),
  [`# a\n---#b\n${HEAD}spec: { a: 1 }`, { a: 1 }],
  [`${JSON_HEAD} "spec": { "a": 1, "a": 2 } }`, { a: 2 }],
  [`${JSON_HEAD} "spec": { 'a': [1,], }, }`, { a: [1] }],
];
