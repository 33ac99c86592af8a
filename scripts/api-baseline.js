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

const omitting = (isOmitted) => (key, value) => (isOmitted(key) ? undefined : value);
const withoutDocs = omitting((key) => NOT_API.has(key));
const withoutDefaults = omitting((key) => key === 'default');

const { types, ...head } = JSON.parse(readFileSync(path.join(root, '.jsii'), 'utf8'), withoutDocs);
// One type a line, so that a diff of the file names the types that changed.
const lines = Object.entries(types).map(
  ([name, type]) => `${JSON.stringify(name)}:${JSON.stringify(type, withoutDefaults)}`,
);
const headWithoutClosingBrace = JSON.stringify(head).slice(0, -1);
writeFileSync(
  path.join(root, 'test', 'api-baseline.json'),
  `${headWithoutClosingBrace},"types":{\n${lines.join(',\n')}\n}}\n`,
);
