const path = require('node:path');

const ROOT = path.join(__dirname, '..', '..');

const OPTIONS = { absWorkingDir: ROOT, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

/** The code of a module that stands for another, and loads it only when something is first taken from it. */
const lazyModule = (loading) =>
  `let loaded; module.exports = new Proxy({}, { get: (_, key) => key === '__esModule' || (loaded ??= ${loading})[key] });`;

/** Makes the modules that match lazy, for importers that are CommonJS. */
const onDemand = (filter) => ({
  name: 'on-demand',
  setup(builder) {
    builder.onResolve({ filter }, ({ path: name, namespace }) =>
      namespace === 'file' ? { path: name, namespace: 'on-demand' } : { path: name, external: true },
    );
    builder.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path: name }) => ({
      contents: lazyModule(`require(${JSON.stringify(name)})`),
    }));
  },
});

/** One other character slows the reading of a whole file. esbuild escapes strings, but not regular expressions. */
const inAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

module.exports = { ROOT, OPTIONS, inAscii, lazyModule, onDemand };
