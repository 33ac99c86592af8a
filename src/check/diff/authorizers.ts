import { Change, Effect } from './change';
import { allOf, Both, mapBoth, pairBy } from './pair';
import { SideInputs } from './sides';
import { DEFAULT_CHAIN } from '../../core/kubeadm/chain';
import { ChainLink, kubeadmModel } from '../model/kubeadm';
import { Location, Subject, Unknown } from '../read/inputs';
import { textAt } from '../sources/documents/document';

type Chain = readonly ChainLink[] | Unknown;

interface ApiServer {
  readonly subject: Subject;
  readonly location: Location;
  readonly chain: Chain;
}

/** The changes to each API server's chain of authorizers. */
export function authorizerChanges(inputs: Both<SideInputs>, successors: ReadonlyMap<Subject, Subject>): Change[] {
  const { before, after } = mapBoth(inputs, apiServersOf);
  const pairing = pairBy(
    before,
    after,
    ({ subject }) => (successors.get(subject) ?? subject).id,
    () => 'the only one left',
  );
  return allOf(pairing).flatMap((servers) => {
    const effect = chainEffect(servers.before?.chain, servers.after?.chain);
    const { subject, location } = (servers.after ?? servers.before)!;
    return effect ? [{ ...effect, subject, location }] : [];
  });
}

function apiServersOf(inputs: SideInputs): ApiServer[] {
  const linkOf = (listed: unknown): ChainLink => ({
    type: textAt(listed, 'type') ?? '',
    name: textAt(listed, 'name'),
    failurePolicy: textAt(listed, 'failurePolicy'),
    conditions: [textAt(listed, 'conditionsDigest') ?? ''],
    path: [],
  });
  return [
    ...kubeadmModel(inputs).chains.map(({ subject, source, path, authorizers }) => ({
      subject,
      location: source.locate(...path),
      chain: authorizers,
    })),
    ...[...inputs.listedAuthorizers].map(([subject, listed]) => ({
      subject,
      location: subject.location,
      chain: listed.map(linkOf),
    })),
  ];
}

function chainText(chain: Chain): string {
  if (chain instanceof Unknown) return 'unknown';
  const label = ({ type, name, failurePolicy }: ChainLink) =>
    type !== 'Webhook' ? type : [type, name, failurePolicy && `(${failurePolicy})`].filter(Boolean).join(' ');
  return chain.map(label).join(', ') || 'empty';
}

function chainEffect(before: Chain | undefined, after: Chain | undefined): Effect | undefined {
  if (!after) {
    return { kind: 'other', message: `This configuration is removed. Its authorizers were ${chainText(before!)}.` };
  }
  if (after instanceof Unknown) {
    const isSame = before instanceof Unknown && before.identity === after.identity;
    return isSame ? undefined : { kind: 'unknown', message: `The order of authorizers is not known: ${after.reason}.` };
  }
  const now = chainText(after);
  if (!before) {
    return {
      kind: now === DEFAULT_CHAIN.join(', ') ? 'other' : 'authorizers',
      message: `A new configuration has the authorizers ${now}.`,
    };
  }
  if (before instanceof Unknown || chainText(before) !== now) {
    return {
      kind: 'authorizers',
      message: `The order was ${chainText(before)}, and becomes ${now}. The first to allow or deny decides.`,
    };
  }
  // All of a webhook's conditions must hold, in whichever order.
  const conditionsOf = ({ conditions }: ChainLink) =>
    JSON.stringify(conditions.map((condition) => condition.trim()).sort());
  const changed = after.filter((link, index) => conditionsOf(link) !== conditionsOf(before[index]));
  return changed.length === 0
    ? undefined
    : {
        kind: 'authorizers',
        message: `The match conditions of ${chainText(changed)} change, so it is asked about other requests.`,
      };
}
