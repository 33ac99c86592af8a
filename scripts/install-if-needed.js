// Lets `npm test` and `npm start` work in a bare clone.
const { execSync } = require('node:child_process');
const { changedAt, root } = require('./changed-at');

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: root, stdio: 'inherit' });
}
