import { Change, Effect } from './change';
import { allOf, Both, mapBoth, pairBy } from './pair';
import { DEFAULT_CHAIN } from '../../core/kubeadm/chain';
import { AuthorizerChain, ChainLink, kubeadmModel } from '../model/kubeadm';
import { Inputs, Subject, Unknown } from '../read/inputs';

/** The changes to each API server's chain of authorizers. */
export function authorizerChanges(inputs: Both<Inputs>, successors: ReadonlyMap<Subject, Subject>): Change[] {
  const { before, after } = mapBoth(inputs, (side) => kubeadmModel(side).chains);
  const pairing = pairBy(before, after, ({ subject }) => (successors.get(subject) ?? subject).id, () => 'the only one left');
  return allOf(pairing).flatMap((chains) => {
    const effect = chainEffect(chains.before?.authorizers, chains.after?.authorizers);
    const { subject, source, path } = (chains.after ?? chains.before)!;
    return effect ? [{ ...effect, subject, location: source.locate(...path) }] : [];
  });
}

type Chain = AuthorizerChain['authorizers'];

function chainText(chain: Chain): string {
  if (chain instanceof Unknown) return 'unknown';
  const label = ({ type, name, failurePolicy }: ChainLink) => type === 'Webhook' ? [type, name, `(${failurePolicy})`].filter(Boolean).join(' ') : type;
  return chain.map(label).join(', ') || 'empty';
}

function chainEffect(before: Chain | undefined, after: Chain | undefined): Effect | undefined {
  if (!after) return { kind: 'other', message: `This configuration is removed. Its authorizers were ${chainText(before!)}.` };
  if (after instanceof Unknown) {
    const isSame = before instanceof Unknown && before.identity === after.identity;
    return isSame ? undefined : { kind: 'unknown', message: `The order of authorizers is not known: ${after.reason}.` };
  }
  const now = chainText(after);
  if (!before) return { kind: now === DEFAULT_CHAIN.join(', ') ? 'other' : 'authorizers', message: `A new configuration has the authorizers ${now}.` };
  if (before instanceof Unknown || chainText(before) !== now) {
    return { kind: 'authorizers', message: `The order was ${chainText(before)}, and becomes ${now}. The first to allow or deny decides.` };
  }
  // All of a webhook's conditions must hold, in whichever order.
  const conditionsOf = ({ conditions }: ChainLink) => JSON.stringify(conditions.map((condition) => condition.trim()).sort());
  const changed = after.filter((link, index) => conditionsOf(link) !== conditionsOf(before[index]));
  return changed.length === 0 ? undefined
    : { kind: 'authorizers', message: `The match conditions of ${chainText(changed)} change, so it is asked about other requests.` };
}
