import { Argument, Component, entriesOf, hasArgument, valuesOf } from './arguments';
import { Fault } from './fault';
import { quote } from '../text';

/** A kubeadm default that an argument of the same name removes. */
export interface DroppedDefault extends Fault {
  /** Whether the cluster goes on working, but less safely. */
  readonly weakens: boolean;
}

interface DefaultEntry {
  /** The argument whose default value lists the entry. */
  readonly name: string;
  readonly entry: string;
  /** What happens without the entry. */
  readonly loss: string;
  readonly weakens?: boolean;
  /** Other spellings of the entry, including those that turn it off on purpose. */
  readonly alternatives?: RegExp;
  /** An argument that can list the entry to turn it off on purpose. */
  readonly disabledIn?: string;
  /** An argument that makes the entry needless. */
  readonly needlessWith?: string;
}

const AGGREGATION_LOSS = 'aggregated APIs, such as metrics, may refuse requests';

/** Entries of the lists that kubeadm fills. An extra argument replaces the whole list. */
const DEFAULT_ENTRIES: Readonly<Record<Component, readonly DefaultEntry[]>> = {
  apiServer: [
    {
      name: 'enable-admission-plugins',
      entry: 'NodeRestriction',
      loss: 'any kubelet can change other nodes and their pods',
      weakens: true,
      disabledIn: 'disable-admission-plugins',
    },
    {
      name: 'service-account-key-file',
      entry: '/etc/kubernetes/pki/sa.pub',
      loss: 'the tokens that the cluster signs are refused',
      alternatives: /\/sa\.(pub|key)$/,
      needlessWith: 'service-account-signing-key-file',
    },
    {
      name: 'requestheader-allowed-names',
      entry: 'front-proxy-client',
      loss: AGGREGATION_LOSS,
      needlessWith: 'proxy-client-cert-file',
    },
    {
      name: 'requestheader-username-headers',
      entry: 'X-Remote-User',
      loss: AGGREGATION_LOSS,
      alternatives: /^x-remote-user$/i,
    },
    {
      name: 'requestheader-group-headers',
      entry: 'X-Remote-Group',
      loss: AGGREGATION_LOSS,
      alternatives: /^x-remote-group$/i,
    },
  ],
  controllerManager: [
    { name: 'controllers', entry: '*', loss: 'only the listed controllers run' },
    {
      name: 'controllers',
      entry: 'bootstrapsigner',
      loss: 'nodes cannot join by token discovery',
      alternatives: /^-?bootstrap(signer|-signer-controller)$/,
    },
    {
      name: 'controllers',
      entry: 'tokencleaner',
      loss: 'expired tokens are never deleted',
      alternatives: /^-?token(cleaner|-cleaner-controller)$/,
    },
  ],
  scheduler: [],
  etcd: [
    {
      name: 'feature-gates',
      entry: 'InitialCorruptCheck=true',
      loss: 'a member with corrupt data starts serving',
      alternatives: /^InitialCorruptCheck=/,
    },
  ],
};

/** The defaults that these arguments remove. Each fault's path is the argument's index. */
export function* droppedDefaults(component: Component, args: readonly Argument[]): Iterable<DroppedDefault> {
  for (const { name, entry, loss, weakens = false, alternatives, disabledIn, needlessWith } of DEFAULT_ENTRIES[
    component
  ]) {
    // A value that cannot be known may list the entry, so it is not reported.
    const mayList = (argument: string): boolean =>
      entriesOf(args, argument)?.some((listed) => listed === entry || alternatives?.test(listed)) ?? true;
    const index = args.findIndex((argument) => argument.name === name);
    if (index < 0 || mayList(name)) continue;
    if (disabledIn && mayList(disabledIn)) continue;
    if (needlessWith && hasArgument(args, needlessWith)) continue;
    yield {
      problem: `${name} is ${quote(valuesOf(args, name).join())}, which replaces kubeadm's value and so drops ${entry}: ${loss}.`,
      fix: `Add ${entry}${disabledIn ? `, or name it in ${disabledIn} to turn it off on purpose` : ''}.`,
      weakens,
      path: [index],
    };
  }
}
