// Records the compiled API as the baseline that later releases must stay compatible with.
const { readFileSync, writeFileSync } = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '..');
const NOT_API = new Set([
  'readme',
  'locationInModule',
  'symbolId',
  'summary',
  'remarks',
  'see',
  'example',
  'submodules',
  'dependencyClosure',
  'metadata',
]);

const assembly = JSON.parse(readFileSync(path.join(root, '.jsii'), 'utf8'), (key, value) =>
  NOT_API.has(key) ? undefined : value,
);
const { types, ...head } = assembly;
// One type a line, so that a diff of the file names the types that changed.
const lines = Object.entries(types).map(
  ([name, type]) =>
    `${JSON.stringify(name)}:${JSON.stringify(type, (key, value) => (key === 'default' ? undefined : value))}`,
);
writeFileSync(
  path.join(root, 'test', 'api-baseline.json'),
  `${JSON.stringify(head).slice(0, -1)},"types":{\n${lines.join(',\n')}\n}}\n`,
);
