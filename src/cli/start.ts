import { run } from './program';
import { endProcess, processTerminal } from './terminal';

export function start(): void {
  void run(process.argv.slice(2), processTerminal()).then(endProcess);
}
