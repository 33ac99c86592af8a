import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import { check, CheckResult } from '../../check';
import { SEVERITIES } from '../../check/findings';
import { CHECK_FORMATS } from '../../check/report';
import { foundNothing } from '../../check/report/verdict';
import { Severity } from '../../check/rule';
import { readPaths } from '../../check/sources';
import { PerimeterError } from '../../core/errors';
import { formatOption, parameterOption, printProblems } from '../options';
import { EXIT, Terminal } from '../terminal';

const DEFAULT_PATH = 'cdk.out';

interface CheckOptions {
  readonly format: string;
  readonly parameter?: ReadonlyMap<string, string>;
  readonly failOn: Severity;
  readonly allowEmpty?: boolean;
}

export function addCheckCommand(program: Command, terminal: Terminal): void {
  program
    .command('check')
    .summary('show who can reach each endpoint, and what is wrong')
    .description(
      'Shows who can reach each endpoint, and what is wrong. Reads cdk.out folders, CloudFormation templates, ' +
        'Kubernetes manifests and kubeadm files, in JSON or YAML. Uses no network and no credentials.',
    )
    .argument('[path...]', `files, folders, or - for standard input (default: ${DEFAULT_PATH})`)
    .addOption(formatOption(Object.keys(CHECK_FORMATS)))
    .addOption(parameterOption())
    .addOption(
      new Option('--fail-on <severity>', 'the least severity that gives status 1').choices(SEVERITIES).default('error'),
    )
    .option('--allow-empty', 'give status 0, not 2, when the files hold nothing to check')
    .addHelpText(
      'after',
      `
Examples:
  cdk synth --quiet && kube-perimeter check
  kube-perimeter check template.yaml --parameter OfficeCidr=44.10.20.0/24
  helm template ./chart | kube-perimeter check -`,
    )
    .action((paths: string[], options: CheckOptions) => checkPaths(paths, terminal, options));
}

function checkPaths(paths: readonly string[], terminal: Terminal, options: CheckOptions): void {
  const result = check(readPaths(paths.length > 0 ? paths : [defaultPath()], { parameters: options.parameter }));
  terminal.out(CHECK_FORMATS[options.format](result, terminal));
  printProblems(result.problems, terminal);
  terminal.exit(statusOf(result, options, terminal));
}

function defaultPath(): string {
  if (existsSync(DEFAULT_PATH)) return DEFAULT_PATH;
  throw new PerimeterError('file-unreadable', {
    where: DEFAULT_PATH,
    problem: 'There is no such folder here.',
    fix: 'Run "cdk synth" first, or name the files to check.',
  });
}

function statusOf(result: CheckResult, { failOn, allowEmpty }: CheckOptions, terminal: Terminal): number {
  if (result.problems.length > 0) return EXIT.unusable;
  if (foundNothing(result) && !allowEmpty) {
    terminal.err(
      'There is nothing to check, which is not a pass. Check the paths, or give --allow-empty if that is expected.\n',
    );
    return EXIT.unusable;
  }
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  return result.findings.some(({ severity, acknowledged }) => acknowledged === undefined && failing.includes(severity))
    ? EXIT.failed
    : EXIT.passed;
}
