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

/** A kubeadm default that an argument of the same name removes. */
export interface DroppedDefault extends Fault {
  /** Whether the cluster still works, but is less safe. */
  readonly weakens: boolean;
}

interface DefaultEntry {
  readonly component: Component;
  readonly name: string;
  readonly entry: string;
  readonly loss: string;
  readonly weakens?: boolean;
  /** The argument and entry that turn it off on purpose. */
  readonly optOut?: readonly [name: string, entry: string];
}

/** Entries of lists that kubeadm fills. An extra argument replaces the whole list. */
const DEFAULT_ENTRIES: readonly DefaultEntry[] = [
  {
    component: 'apiServer',
    name: 'enable-admission-plugins',
    entry: 'NodeRestriction',
    loss: 'any kubelet can change other nodes and their pods',
    weakens: true,
    optOut: ['disable-admission-plugins', 'NodeRestriction'],
  },
  { component: 'apiServer', name: 'requestheader-allowed-names', entry: 'front-proxy-client', loss: 'aggregated APIs may refuse the API server' },
  { component: 'controllerManager', name: 'controllers', entry: '*', loss: 'only the listed controllers run' },
  { component: 'controllerManager', name: 'controllers', entry: 'bootstrapsigner', loss: 'nodes cannot join by token discovery', optOut: ['controllers', '-bootstrapsigner'] },
  { component: 'controllerManager', name: 'controllers', entry: 'tokencleaner', loss: 'expired tokens are never deleted', optOut: ['controllers', '-tokencleaner'] },
];

/** The controller manager takes either name. */
const ALIASES = new Map([['bootstrap-signer-controller', 'bootstrapsigner'], ['token-cleaner-controller', 'tokencleaner']]);

/** Arguments whose repeats add up, and whose order means nothing. */
const UNORDERED = new Set([
  'disable-admission-plugins', 'enable-admission-plugins', 'feature-gates', 'oidc-required-claim', 'runtime-config', 'service-account-key-file',
]);

export function valuesOf(args: readonly Argument[], name: string): (string | undefined)[] {
  return args.filter((argument) => argument.name === name).map(({ value }) => value);
}

export function hasArgument(args: readonly Argument[], name: string): boolean {
  return args.some((argument) => argument.name === name);
}

/** The comma-separated entries of all arguments of a name; unset if one cannot be known. */
export function entriesOf(args: readonly Argument[], name: string): string[] | undefined {
  const values = valuesOf(args, name);
  return values.includes(undefined) ? undefined : values.flatMap((value) => value ? value.split(',') : []);
}

/** Arguments that stop their component from starting. Paths are positions in the list. */
export function* argumentFaults(component: Component, args: readonly Argument[], minor: number | undefined): Iterable<Fault> {
  for (const [index, { name }] of args.entries()) {
    if (!/^[a-z\d][\w.-]*$/i.test(name)) {
      yield {
        problem: `${quote(name)} is not the name of an argument. kubeadm writes --NAME=VALUE, whatever the name is.`,
        fix: 'Give the name alone, with no leading dashes, spaces or value.',
        path: [index],
      };
    } else if (component === 'apiServer' && ['cloud-provider', 'cloud-config'].includes(name) && (minor ?? 0) >= SINCE.noApiServerCloudProvider) {
      yield {
        problem: `The API server of 1.${minor} has no ${name} argument, and exits when given one.`,
        fix: 'Set it on the controller manager and the kubelets only.',
        path: [index],
      };
    }
  }
}

export function* droppedDefaults(component: Component, args: readonly Argument[]): Iterable<DroppedDefault> {
  const mayList = (name: string, entry: string): boolean =>
    entriesOf(args, name)?.some((listed) => listed.replace(/[^-].*/, (plain) => ALIASES.get(plain) ?? plain) === entry) ?? true;

  for (const { name, entry, loss, weakens = false, optOut } of DEFAULT_ENTRIES.filter((row) => row.component === component)) {
    const index = args.findIndex((argument) => argument.name === name);
    if (index < 0 || mayList(name, entry) || (optOut && mayList(...optOut))) continue;
    yield {
      problem: `${name} is ${quote(valuesOf(args, name).join())}, which replaces kubeadm's value and so drops ${entry}: ${loss}.`,
      fix: `Add ${entry} to the value${optOut ? `, or turn it off on purpose with ${optOut[1]} in ${optOut[0]}` : ''}.`,
      weakens,
      path: [index],
    };
  }
}

/** Repeated arguments that kubeadm would put in another order, where the order counts. Many of its releases sort them by value. */
export function* reorderedArguments(args: readonly Argument[]): Iterable<Fault> {
  const previous = new Map<string, string>();
  const reported = new Set<string>();
  for (const [index, { name, value }] of args.entries()) {
    if (value === undefined || UNORDERED.has(name) || reported.has(name)) continue;
    const earlier = previous.get(name);
    previous.set(name, value);
    if (earlier === undefined || earlier <= value) continue;
    reported.add(name);
    yield {
      problem: `${name} is repeated, and kubeadm may sort repeats by value, putting ${quote(value)} ahead of ${quote(earlier)}.`,
      fix: 'Give the argument once. If it takes a list, join the values with commas.',
      path: [index],
    };
  }
}
