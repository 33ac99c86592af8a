import { Argument, entriesOf, hasArgument, valuesOf } from './arguments';
import { chainFaults, DEFAULT_CHAIN } from './chain';
import { Fault } from './fault';

export const MODE_FLAG = 'authorization-mode';
export const CONFIG_FLAG = 'authorization-config';

/** Modes, each with the flag that names its file. The API server rejects either one without the other. */
const FILE_FLAGS = [
  ['Webhook', 'authorization-webhook-config-file'],
  ['ABAC', 'authorization-policy-file'],
];

/** The path of the file that holds the chain, if the arguments name one. */
export function authorizationConfigPath(args: readonly Argument[]): string | undefined {
  return valuesOf(args, CONFIG_FLAG).at(-1) || undefined;
}

/**
 * The chain of authorizers when no file holds it; unset if a value cannot be known.
 *
 * Either flag, even with an empty value, stops kubeadm from writing its default chain.
 * An API server that is given no chain then allows everything.
 */
export function modesOf(args: readonly Argument[]): readonly string[] | undefined {
  if (!hasArgument(args, MODE_FLAG) && !hasArgument(args, CONFIG_FLAG)) return DEFAULT_CHAIN;
  const modes = valuesOf(args, CONFIG_FLAG).includes(undefined) ? undefined : entriesOf(args, MODE_FLAG);
  return modes?.length === 0 ? ['AlwaysAllow'] : modes;
}

/** Why the API server would reject its authorization flags. Each fault's path is the argument's index. */
export function* authorizationFlagFaults(args: readonly Argument[]): Iterable<Fault> {
  const pathOf = (flag: string): number[] =>
    hasArgument(args, flag) ? [args.findIndex(({ name }) => name === flag)] : [];
  if (authorizationConfigPath(args)) {
    for (const [index, { name, value }] of args.entries()) {
      const conflictsWithFile = name === MODE_FLAG || name.startsWith('authorization-webhook-');
      if (!value || !conflictsWithFile) continue;
      yield {
        problem: `The API server exits when given both ${CONFIG_FLAG} and ${name}.`,
        fix: `Remove ${name}, and say it in the file.`,
        path: [index],
      };
    }
    return;
  }

  const modes = modesOf(args);
  if (!modes) return;
  const faults = [...chainFaults(modes, 'flag')];
  for (const fault of faults) yield { ...fault, path: pathOf(MODE_FLAG) };
  // Stop here, or a misspelt mode would be reported again as a file flag without its mode.
  if (faults.length > 0) return;
  for (const [mode, flag] of FILE_FLAGS) {
    const hasFile = valuesOf(args, flag).some((value) => value !== '');
    if (modes.includes(mode) && !hasFile) {
      yield {
        problem: `${mode} is in the chain, but ${flag} is not set.`,
        fix: 'Set it, or remove the mode.',
        path: pathOf(MODE_FLAG),
      };
    }
    if (hasFile && !modes.includes(mode)) {
      yield {
        problem: `${flag} is set, but ${mode} is not in the chain.`,
        fix: `Add it to ${MODE_FLAG}.`,
        path: pathOf(flag),
      };
    }
  }
}
