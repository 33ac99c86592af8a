import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_CHAIN } from '../../core/kubeadm/chain';
import { Change, Effect } from '../change';
import { Successors } from './subjects';
import { Model } from '../model';
import { Authorizer } from '../model/kubeadm';
import { Location, Subject } from '../model/subject';
import { uncertaintyKey } from '../model/uncertainty';
import { Outcome } from '../model/value';
import { allOf, Both, KeyOf, mapBoth, pairBy } from '../pair';
import { describeUncertainty } from '../wording/uncertainty';

type Chain = Outcome<readonly Authorizer[]>;

interface ApiServer {
  readonly subject: Subject;
  readonly location: Location;
  readonly chain: Chain;
}

/** The changes to each API server's chain of authorizers. */
export function authorizerChanges(models: Both<Model>, successors: Successors): Change[] {
  const { before, after } = mapBoth(models, apiServersOf);
  const byId: KeyOf<ApiServer> = ({ subject }) => (successors.get(subject) ?? subject).id;
  return allOf(pairBy(before, after, byId, () => 'the only one left')).flatMap((servers) => {
    const effect = chainEffect(servers.before?.chain, servers.after?.chain);
    const { subject, location } = (servers.after ?? servers.before)!;
    return effect ? { ...effect, subject, location } : [];
  });
}

function apiServersOf({ authorizerChains, authorizerSummaries }: Model): ApiServer[] {
  return [
    ...authorizerChains.map(({ subject, source, path, authorizers }) => ({
      subject,
      location: source.locate(path),
      chain: authorizers,
    })),
    ...authorizerSummaries.map(({ subject, authorizers }) => ({
      subject,
      location: subject.location,
      chain: { value: authorizers },
    })),
  ];
}

function chainEffect(before: Chain | undefined, after: Chain | undefined): Effect | undefined {
  if (!after) {
    return {
      kind: 'other',
      message: `This configuration is removed. Its authorizers were ${chainText(before?.value)}.`,
    };
  }
  if (after.unknown) {
    if (before?.unknown && uncertaintyKey(before.unknown) === uncertaintyKey(after.unknown)) return undefined;
    return {
      kind: 'unknown',
      message: `The order of authorizers is not known: ${describeUncertainty(after.unknown)}.`,
    };
  }

  const chain = after.value;
  if (!before) {
    const isDefault = isDeepStrictEqual(
      chain.map(({ type }) => type),
      DEFAULT_CHAIN,
    );
    return {
      kind: isDefault ? 'other' : 'authorizers',
      message: `A new configuration has the authorizers ${chainText(chain)}.`,
    };
  }
  if (before.unknown || !isDeepStrictEqual(before.value.map(identify), chain.map(identify))) {
    return {
      kind: 'authorizers',
      message: `The order was ${chainText(before.value)}, and becomes ${chainText(chain)}. The first to allow or deny decides.`,
    };
  }

  const changed = chain.filter(
    (authorizer, index) => !isDeepStrictEqual(conditionsOf(authorizer), conditionsOf(before.value[index])),
  );
  if (changed.length === 0) return undefined;
  return {
    kind: 'authorizers',
    message: `The match conditions of ${chainText(changed)} change, so it is asked about other requests.`,
  };
}

/** Only a webhook's name and failure policy bear on what it decides. */
function identify({ type, name, failurePolicy }: Authorizer): { type: string; name?: string; failurePolicy?: string } {
  return type === 'Webhook' ? { type, name, failurePolicy } : { type };
}

/** All of a webhook's conditions must hold, in whichever order. */
function conditionsOf({ conditions }: Authorizer): string[] {
  return conditions.map((condition) => condition.trim()).sort();
}

function chainText(chain: readonly Authorizer[] | undefined): string {
  const labels = chain
    ?.map(identify)
    .map(({ type, name, failurePolicy }) =>
      [type, name, failurePolicy && `(${failurePolicy})`].filter(Boolean).join(' '),
    );
  return labels ? labels.join(', ') || 'empty' : 'unknown';
}
