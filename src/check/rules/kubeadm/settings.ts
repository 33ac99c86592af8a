// What several rules ask of a cluster's settings.
import { GO_FALSE } from '../../../core/controllers';
import { AnonymousAccess, ControlPlaneComponent } from '../../model/kubeadm';

export type PlacedArgument = ControlPlaneComponent['args'][number];

/** The one that counts, of an argument that takes a single value. */
export function lastArgument({ args }: ControlPlaneComponent, name: string): PlacedArgument | undefined {
  return args.filter((argument) => argument.name === name).at(-1);
}

/** The argument, if it is given and is false. */
export function switchedOff(component: ControlPlaneComponent, name: string): PlacedArgument | undefined {
  const argument = lastArgument(component, name);
  return GO_FALSE.includes(argument?.value ?? '') ? argument : undefined;
}

export function refusedToAnonymous(
  { isEnabled, paths }: AnonymousAccess,
  wanted: readonly string[],
): readonly string[] {
  if (!isEnabled) return wanted;
  return paths.length === 0 ? [] : wanted.filter((path) => !paths.includes(path));
}

/** The host of an address, a `host:port` or a URL, without brackets. */
export function hostIn(text: string): string {
  const [authority] = text.replace(/^\w+:\/\//, '').split('/');
  const match = /^\[(.*)\](?::\d+)?$/.exec(authority) ?? /^([^:]*):\d+$/.exec(authority);
  return match?.[1] ?? authority;
}
