// Replaces lib/cli/bundle.js with the whole command in one file, and lib/cli/main.js with its launcher.
// Node takes longer to find two hundred modules than to run a check.
const { createHash } = require('node:crypto');
const { readFileSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { build } = require('esbuild');

const root = path.join(__dirname, '..');

/** commander loads child_process, and with it Node's network modules, for a feature that the command does not use. */
const lazyChildProcess = {
  name: 'lazy-child-process',
  setup(builder) {
    builder.onResolve({ filter: /^node:child_process$/ }, ({ namespace }) => namespace === 'file' ? { path: 'child_process', namespace: 'lazy' } : undefined);
    builder.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: 'module.exports = new Proxy({}, { get: (_, name) => require("node:child_process")[name] });',
    }));
  },
};

const bundle = (name, options) => build({
  absWorkingDir: root,
  entryPoints: [`src/cli/${name}.ts`],
  outfile: `lib/cli/${name}.js`,
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  ...options,
});

async function main() {
  await bundle('bundle', {
    minify: true,
    lineLimit: 200,
    // Loaded only for YAML, and for JSON with a fault.
    external: ['yaml', 'jsonc-parser'],
    plugins: [lazyChildProcess],
  });
  // esbuild escapes strings, but leaves regular expressions as they were written.
  const file = path.join(root, 'lib', 'cli', 'bundle.js');
  const code = readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(file, code);
  const hash = createHash('sha256').update(code).digest('hex');
  await bundle('main', { define: { BUNDLE_HASH: JSON.stringify(hash) } });
}

void main();
