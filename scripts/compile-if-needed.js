// Compiles unless the output is newer than every input.
const { execSync } = require('node:child_process');
const { readdirSync } = require('node:fs');
const { changedAt, root } = require('./changed-at');

const sources = readdirSync(`${root}/src`, { recursive: true }).map((file) => `src/${file}`);
const compiledAt = Math.min(changedAt('.jsii'), changedAt('lib/cli/main.js'));

if (['package.json', 'README.md', ...sources].some((file) => changedAt(file) >= compiledAt)) {
  // Standard output belongs to npm pack, whose callers read the tarball's name there.
  execSync('npm run compile', { cwd: root, stdio: ['ignore', process.stderr, process.stderr] });
}
