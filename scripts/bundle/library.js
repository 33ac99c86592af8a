// Node takes longer to find hundreds of modules than to run a check. So this replaces lib/index.js with the whole
// library in one file, lib/cli/bundle.js with the whole command, and lib/cli/main.js with the command's launcher.
const { createHash } = require('node:crypto');
const { readFileSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { build } = require('esbuild');

const root = path.join(__dirname, '..');

/** Loads the modules that match only when something is first taken from them. */
const onDemand = (filter) => ({
  name: 'on-demand',
  setup(builder) {
    builder.onResolve({ filter }, ({ path: name, namespace }) => namespace === 'file' ? { path: name, namespace: 'on-demand' } : { path: name, external: true });
    builder.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path: name }) => ({
      contents: `let loaded; module.exports = new Proxy({}, { get: (_, key) => key === '__esModule' || (loaded ??= require(${JSON.stringify(name)}))[key] });`,
    }));
  },
});

const COMMON = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

/** From what jsii compiled, since that carries the type information of the other languages. */
const bundleLibrary = () => build({
  ...COMMON,
  entryPoints: ['lib/index.js'],
  outfile: 'lib/index.js',
  allowOverwrite: true,
  packages: 'external',
  plugins: [onDemand(/^(aws-cdk-lib\/|yaml$|csv-parse|jsonc-parser$)/)],
});

const bundle = (name, options) => build({ ...COMMON, entryPoints: [`src/cli/${name}.ts`], outfile: `lib/cli/${name}.js`, ...options });

async function bundleCommand() {
  await bundle('bundle', {
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
    minify: true,
    lineLimit: 200,
    // Loaded only for YAML, and for JSON with a fault.
    external: ['yaml', 'jsonc-parser'],
    // A check uses none of these, and child_process alone would load Node's network modules.
    plugins: [onDemand(/^node:(child_process|url|util)$/)],
  });
  // esbuild escapes strings, but leaves regular expressions as they were written.
  const file = path.join(root, 'lib', 'cli', 'bundle.js');
  const code = readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(file, code);
  const hash = createHash('sha256').update(code).digest('hex');
  await bundle('main', { define: { BUNDLE_HASH: JSON.stringify(hash) } });
}

void Promise.all([bundleLibrary(), bundleCommand()]);
