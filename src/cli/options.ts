import type { Option } from 'commander';
import { commander } from './commander';
import { Terminal } from './terminal';
import { InputProblem } from '../check/model/subject';
import { problemText } from '../check/report/problems';

export function option(flags: string, description: string): Option {
  return new (commander().Option)(flags, description);
}

export function formatOption(formats: readonly string[]): Option {
  return option('-f, --format <format>', 'how to print the report').choices(formats).default(formats[0]);
}

/** Its value is a map for `ReadOptions.parameters`. */
export function parameterOption(): Option {
  return option(
    '-p, --parameter <[stack:]key=value>',
    'a template parameter, instead of its default; repeatable',
  ).argParser((text, earlier: ReadonlyMap<string, string> = new Map()) => {
    const equals = text.indexOf('=');
    if (equals < 1) {
      throw new (commander().InvalidArgumentError)('Write it as Key=Value, or as Stack:Key=Value for one stack.');
    }
    return new Map([...earlier, [text.slice(0, equals), text.slice(equals + 1)]]);
  });
}

/** The parser of an option that may be given many times. */
export function repeatable(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function printProblems(problems: readonly InputProblem[], terminal: Terminal): void {
  if (problems.length > 0) terminal.err(problems.map((problem) => `${problemText(problem)}\n`).join(''));
}
