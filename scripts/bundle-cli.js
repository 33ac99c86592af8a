// Replaces lib/cli/main.js with the whole command in one file: Node takes longer to find a hundred modules than to run a check.
const path = require('node:path');
const { buildSync } = require('esbuild');

buildSync({
  absWorkingDir: path.join(__dirname, '..'),
  entryPoints: ['src/cli/main.ts'],
  outfile: 'lib/cli/main.js',
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  // Loaded only for YAML, and for JSON with a fault.
  external: ['yaml', 'jsonc-parser'],
  logLevel: 'warning',
});
