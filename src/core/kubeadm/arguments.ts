import { Fault } from './fault';
import { SINCE } from './versions';
import { quote } from '../text';

/** The parts of a ClusterConfiguration that take extra arguments. */
export type Component = 'apiServer' | 'controllerManager' | 'scheduler' | 'etcd';

export interface Argument {
  readonly name: string;
  /** Unset when it cannot be known. */
  readonly value?: string;
}

/** Arguments that may be repeated in any order, because the component combines all their values. */
const UNORDERED = new Set([
  'authorization-always-allow-paths',
  'cors-allowed-origins',
  'disable-admission-plugins',
  'disabled-metrics',
  'enable-admission-plugins',
  'etcd-servers',
  'feature-gates',
  'oidc-required-claim',
  'oidc-signing-algs',
  'requestheader-allowed-names',
  'runtime-config',
  'service-account-key-file',
]);

export const GIVE_ONCE = 'Give the argument once. If it takes a list, join the values with commas.';

export function valuesOf(args: readonly Argument[], name: string): (string | undefined)[] {
  return args.filter((argument) => argument.name === name).map(({ value }) => value);
}

export function hasArgument(args: readonly Argument[], name: string): boolean {
  return args.some((argument) => argument.name === name);
}

/** The comma-separated entries of all arguments of a name; unset if one cannot be known. */
export function entriesOf(args: readonly Argument[], name: string): string[] | undefined {
  const values = valuesOf(args, name);
  return values.includes(undefined) ? undefined : values.flatMap((value) => (value ? value.split(',') : []));
}

/** Arguments that stop their component from starting. Each fault's path is the argument's index. */
export function* argumentFaults(
  component: Component,
  args: readonly Argument[],
  minor: number | undefined,
): Iterable<Fault> {
  const hasAuthenticationConfig = component === 'apiServer' && valuesOf(args, 'authentication-config').some(Boolean);
  for (const [index, { name }] of args.entries()) {
    if (!/^[a-z\d][\w.-]*$/i.test(name)) {
      yield {
        problem: `${quote(name)} is not the name of an argument. kubeadm writes --NAME=VALUE, whatever the name is.`,
        fix: 'Give the name alone, with no leading dashes, spaces or value.',
        path: [index],
      };
    } else if (
      component === 'apiServer' &&
      ['cloud-provider', 'cloud-config'].includes(name) &&
      (minor ?? 0) >= SINCE.noApiServerCloudProvider
    ) {
      yield {
        problem: `The API server of 1.${minor} has no ${name} argument, and exits when given one.`,
        fix: 'Set it on the controller manager and the kubelets only.',
        path: [index],
      };
    } else if (hasAuthenticationConfig && name.startsWith('oidc-')) {
      yield {
        problem: `The API server exits when given both ${name} and authentication-config.`,
        fix: "Move the provider into that file's jwt list.",
        path: [index],
      };
    }
  }
}

/** Repeated arguments that kubeadm may put in another order, where the order counts. Many of its releases sort them by value. */
export function* reorderedArguments(args: readonly Argument[]): Iterable<Fault> {
  const previous = new Map<string, string | undefined>();
  const reported = new Set<string>();
  const shown = (value: string | undefined): string =>
    value === undefined ? 'a value known only later' : quote(value);
  for (const [index, { name, value }] of args.entries()) {
    const isRepeat = previous.has(name);
    const earlier = previous.get(name);
    previous.set(name, value);
    const isSorted = earlier !== undefined && value !== undefined && earlier <= value;
    if (!isRepeat || isSorted || UNORDERED.has(name) || reported.has(name)) continue;
    reported.add(name);
    yield {
      problem: `${name} is repeated, and many kubeadm releases sort repeats by value, which can put ${shown(value)} ahead of ${shown(earlier)}.`,
      fix:
        name === 'service-account-issuer'
          ? 'The first issuer signs, so confirm the order in the manifest that your kubeadm writes, or give only one.'
          : GIVE_ONCE,
      path: [index],
    };
  }
}
