import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commander } from './commander';
import { addCheckCommand, checkPaths } from './commands/check';
import { EXIT, Terminal } from './terminal';
import { NAMESPACE, PerimeterError } from '../core/errors';
import { printable } from '../core/text';

/* eslint-disable @typescript-eslint/no-require-imports */
/** In the order of the help. One that is named is loaded without the others. */
const COMMANDS = new Map([
  ['check', () => addCheckCommand],
  ['diff', () => (require('./commands/diff') as typeof import('./commands/diff')).addDiffCommand],
  ['policies', () => (require('./commands/policies') as typeof import('./commands/policies')).addPoliciesCommand],
  [
    'deployer-ip',
    () => (require('./commands/deployer-ip') as typeof import('./commands/deployer-ip')).addDeployerIpCommand,
  ],
]);
/* eslint-enable @typescript-eslint/no-require-imports */

const EPILOGUE = `
Start with:
  cdk synth --quiet && kube-perimeter check      a CDK app
  kube-perimeter check template.yaml manifests/  templates, manifests and kubeadm files
  helm template ./chart | kube-perimeter check -
  kube-perimeter diff base/cdk.out cdk.out       what a change does to access

Exit status: 0 passed, 1 error findings or a change to review, 2 unusable input or arguments.
Set NO_COLOR for plain text.`;

/** Runs the command line, without the program's own name. */
export async function run(args: readonly string[], terminal: Terminal): Promise<void> {
  try {
    // A pre-commit hook gives paths alone, and setting up the parser is a good part of such a check's time.
    if (args[0] === 'check' && !args.some((arg) => arg.startsWith('-'))) checkPaths(args.slice(1), terminal);
    else await parseAndRun(args, terminal);
  } catch (error) {
    terminal.err(`${failureText(error as Error)}\n`);
    terminal.exit(EXIT.unusable);
  }
}

async function parseAndRun(args: readonly string[], terminal: Terminal): Promise<void> {
  const { Command, CommanderError } = commander();
  const program = new Command('kube-perimeter')
    .description('Shows who can reach each Kubernetes endpoint on AWS, before it is deployed.')
    .exitOverride()
    .configureOutput({
      writeOut: terminal.out,
      writeErr: terminal.err,
      outputError: (text, write) => write(text.split('\n').map(printable).join('\n')),
    })
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('after', EPILOGUE)
    .option('-V, --version', 'print the version')
    .on('option:version', () => {
      terminal.out(`${JSON.parse(readFileSync(join(__dirname, '..', '..', 'package.json'), 'utf8')).version}\n`);
      throw new CommanderError(EXIT.passed, 'version', '');
    });
  for (const [name, load] of COMMANDS) if (name === args[0] || !COMMANDS.has(args[0])) load()(program, terminal);

  try {
    await program.parseAsync([...args], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    terminal.exit(error.exitCode === 0 ? EXIT.passed : EXIT.unusable);
  }
}

function failureText(error: Error): string {
  if (error instanceof PerimeterError) return error.message;
  const detail = process.env.KUBE_PERIMETER_DEBUG ? error.stack : printable(error.message);
  return `kube-perimeter failed: ${detail}\nNothing was checked. Please report this to ${NAMESPACE}; KUBE_PERIMETER_DEBUG=1 shows where it happened.`;
}
