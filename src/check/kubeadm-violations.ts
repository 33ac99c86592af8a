// Violations from the faults that `core/kubeadm` finds, for the constructs and for the checker alike.
import { groupBy } from './collections';
import { AuthorizerChain, ControlPlaneComponent, KubeadmCluster } from './model/kubeadm';
import { Subject } from './model/subject';
import { Key, Violation } from './rule';
import { Fault } from '../core/kubeadm/fault';

/** @param key what the faults are about. They are numbered within it. */
export function faultsIn(subject: Subject, faults: Iterable<Fault>, key: Key = []): Violation[] {
  const counts = new Map<string, number>();
  return Array.from(faults, ({ problem, fix, path = [] }) => {
    const place = path.join('.');
    const number = (counts.get(place) ?? 0) + 1;
    counts.set(place, number);
    return { subject, key: [...key, place, number], message: problem, fix, location: subject.locate(path) };
  });
}

/** Faults in the document that holds a chain. An acknowledgement on the ClusterConfiguration covers them too. */
export function chainFaultsIn(
  { subject, source, path }: AuthorizerChain,
  faults: Iterable<Fault>,
  key: Key = [],
): Violation[] {
  const placed = Array.from(faults, (fault) => ({ path, ...fault }));
  return faultsIn(source, placed, key).map((violation) => ({
    ...violation,
    related: subject === source ? [] : [subject],
  }));
}

/** Faults whose path is a position among a component's arguments. They are keyed by the argument, since its position may change. */
export function argumentFaultsIn(
  { subject }: KubeadmCluster,
  component: ControlPlaneComponent,
  faults: Iterable<Fault>,
): Violation[] {
  const owner = component.path.join('.');
  const byArgument = groupBy(
    faults,
    ({ path }): ControlPlaneComponent['args'][number] | undefined => component.args[Number(path?.[0])],
  );
  return [...byArgument].flatMap(([argument, own]) =>
    own.map(({ problem, fix }, index) => ({
      subject,
      key: [owner, argument?.name, argument?.value, index],
      message: `${owner}: ${problem}`,
      fix,
      location: subject.locate(argument?.path ?? component.path),
    })),
  );
}
