#!/usr/bin/env node
import { join } from 'node:path';
import { partLoader } from './parts';

/** scripts/bundle/command.js fills this in. */
declare const PARTS_HASH: string;

const [command, ...args] = process.argv.slice(2);

// Help and the other commands run other functions, which a check need not load.
const kind = command === 'check' && !args.includes('--help') ? 'check' : 'other';

const load = partLoader({
  folder: __dirname,
  hash: PARTS_HASH,
  // Inside the package, so that whoever can write it could change the code anyway.
  cacheFolder: join(__dirname, '..', '..', 'node_modules', '.cache', 'kube-perimeter', kind),
  require,
});
(load('./start.part.js') as typeof import('./start')).start();
