const { statSync } = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '..');

/** When a file of the project last changed, or 0 if it is missing. */
const changedAt = (file) => statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

module.exports = { changedAt, root };
