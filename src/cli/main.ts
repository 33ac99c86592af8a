#!/usr/bin/env node
import { join } from 'node:path';
import { launch } from './launch';

/** scripts/bundle.js fills this in. */
declare const BUNDLE_HASH: string;

const command = process.argv[2];

launch({
  file: join(__dirname, 'bundle.js'),
  hash: BUNDLE_HASH,
  // Inside the package, so that whoever can write it could change the code anyway. Each command runs other functions.
  cacheFile: ['check', 'diff'].includes(command) ? join(__dirname, '..', '..', 'node_modules', '.cache', 'kube-perimeter', command) : undefined,
  require,
});
