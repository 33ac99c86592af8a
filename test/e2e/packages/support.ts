import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const { cdkSynth } = jest.requireActual('../../../scripts/cdk-cli');

export const MINUTES = 60_000;

/** Runs a program to its end and returns its output, or throws with it. */
export function run(cwd: string, program: string, ...args: string[]) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error ?? ''}\n${stdout}\n${stderr}`);
  return stdout;
}

/** Runs the CDK CLI on the app in a folder. */
export function synth(cwd: string, args: string[] = [], env = {}) {
  const { status, stdout, stderr } = cdkSynth(cwd, args, { env });
  return { status, output: stdout + stderr };
}

export function mustSynth(cwd: string, args: string[] = [], env = {}) {
  const { status, output } = synth(cwd, args, env);
  if (status !== 0) throw new Error(`cdk synth failed in ${cwd}:\n${output}`);
}

export function resourcesIn(assembly: string, stack: string) {
  return JSON.parse(readFileSync(join(assembly, `${stack}.template.json`), 'utf8')).Resources;
}
