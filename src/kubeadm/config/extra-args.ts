import { Token } from 'aws-cdk-lib';
import { ExtraArgument } from './props';
import { refuseAny, requireKnown, warningOf } from './refuse';
import { Warning } from '../../core/errors';
import { Argument, argumentFaults, Component, GIVE_ONCE, reorderedArguments } from '../../core/kubeadm/arguments';
import { droppedDefaults } from '../../core/kubeadm/defaults';
import { Fault } from '../../core/kubeadm/fault';
import { SINCE } from '../../core/kubeadm/versions';
import { quote } from '../../core/text';

/** Arguments that a typed prop owns, with that prop. */
const OWNED: Readonly<Record<Component, readonly (readonly [name: RegExp, prop: string])[]>> = {
  apiServer: [
    [/^authorization-(mode|config|policy-file|webhook-.*)$/, 'authorization'],
    [/^(authentication-config|oidc-.*)$/, 'jwtAuthenticators'],
    [/^anonymous-auth$/, 'additionalAnonymousPaths; probes and joining need some anonymous access'],
    [/^service-cluster-ip-range$/, 'serviceSubnet'],
  ],
  controllerManager: [
    [/^cluster-cidr$/, 'podSubnet'],
    [/^service-cluster-ip-range$/, 'serviceSubnet'],
    [/^cluster-name$/, 'clusterName'],
  ],
  scheduler: [],
  etcd: [],
};

/** Refuses arguments that cannot pass through as given, and returns warnings about the others. */
export function checkExtraArgs(component: Component, args: readonly ExtraArgument[], minor: number): Warning[] {
  const where = `KubeadmConfig ${component}.extraArgs`;
  refuseAny('argument-invalid', where, shapeFaults(args));
  for (const { name } of args) requireKnown(where, 'The name of an argument', name);
  const known: Argument[] = args.map(({ name, value }) => ({
    name,
    value: Token.isUnresolved(value) ? undefined : value,
  }));

  refuseAny('argument-owned', where, ownedArguments(component, args));
  refuseAny('argument-invalid', where, argumentFaults(component, known, minor));
  if (minor < SINCE.kubeadmV1beta4) refuseAny('argument-repeated', where, lostRepeats(known, minor));
  const dropped = [...droppedDefaults(component, known)];
  const weakening = dropped.filter(({ weakens }) => weakens);
  refuseAny('argument-drops-default', where, weakening);
  return [
    ...dropped.map((fault) => warningOf('argument-replaces-default', fault)),
    ...[...reorderedArguments(known)].map((fault) => warningOf('argument-reordered', fault)),
  ];
}

/** The flag that an argument sets. The components read an underscore in a name as a hyphen. */
export function flagName(name: string): string {
  return name.replace(/_/g, '-');
}

/** The arguments in the form of the release's ClusterConfiguration. */
export function extraArgsField(args: readonly ExtraArgument[], minor: number): unknown {
  if (args.length === 0) return undefined;
  return minor >= SINCE.kubeadmV1beta4
    ? args.map(({ name, value }) => ({ name, value }))
    : Object.fromEntries(args.map(({ name, value }) => [name, value]));
}

function* shapeFaults(args: readonly ExtraArgument[]): Iterable<Fault> {
  const fix = "Give a list such as [{ name: 'v', value: '2' }], with text for both.";
  if (!Array.isArray(args)) yield { problem: `The arguments are ${quote(args)}.`, fix };
  for (const argument of args) {
    if (typeof argument?.name !== 'string' || typeof argument.value !== 'string') {
      yield { problem: `An argument is ${quote(argument)}.`, fix };
    }
  }
}

function* ownedArguments(component: Component, args: readonly ExtraArgument[]): Iterable<Fault> {
  for (const { name } of args) {
    const owner = OWNED[component].find(([pattern]) => pattern.test(flagName(name)));
    if (owner) yield { problem: `${name} is set by a typed prop.`, fix: `Remove the argument, and use ${owner[1]}.` };
  }
}

function* lostRepeats(args: readonly Argument[], minor: number): Iterable<Fault> {
  const seen = new Set<string>();
  for (const { name } of args) {
    if (seen.has(name)) {
      yield { problem: `${name} is repeated, but kubeadm 1.${minor} keeps one value for each name.`, fix: GIVE_ONCE };
    }
    seen.add(name);
  }
}
