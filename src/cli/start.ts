import { run } from './program';
import { endProcess, processTerminal } from './terminal';

void run(process.argv.slice(2), processTerminal()).then(endProcess);
