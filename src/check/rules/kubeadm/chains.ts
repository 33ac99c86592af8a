// What the rules about authorizers and webhooks share.
import { chainFaults } from '../../../core/kubeadm/chain';
import { Fault } from '../../../core/kubeadm/fault';
import { quote } from '../../../core/text';
import { chainFaultsIn } from '../../kubeadm-violations';
import { AuthorizerChain, PlacedAuthorizer } from '../../model/kubeadm';
import { Key, Violation } from '../../rule';

interface ValidChain extends AuthorizerChain {
  readonly types: readonly string[];
}

/** A webhook, with the types of the other authorizers before and after it. */
interface Webhook extends PlacedAuthorizer {
  readonly chain: AuthorizerChain;
  readonly title: string;
  readonly earlier: ReadonlySet<string>;
  readonly later: ReadonlySet<string>;
}

/** The chains whose order is known and whose types the API server takes. Others have a finding of their own. */
function validChains(chains: readonly AuthorizerChain[]): ValidChain[] {
  return chains.flatMap((chain) => {
    const types = chain.authorizers.value?.map(({ type }) => type);
    return types && [...chainFaults(types, 'file')].length === 0 ? { ...chain, types } : [];
  });
}

/** The valid chains without `AlwaysAllow`, which `authorizer-allows-all` reports. */
export function restrictiveChains(chains: readonly AuthorizerChain[]): ValidChain[] {
  return validChains(chains).filter(({ types }) => !types.includes('AlwaysAllow'));
}

export function* webhooksIn(chains: readonly AuthorizerChain[]): Iterable<Webhook> {
  for (const chain of validChains(chains)) {
    const others = [...chain.types.entries()].filter(([, type]) => type !== 'Webhook');
    const typesWhere = (holds: (position: number) => boolean) =>
      new Set(others.filter(([position]) => holds(position)).map(([, type]) => type));
    for (const [index, authorizer] of (chain.authorizers.value ?? []).entries()) {
      if (authorizer.type !== 'Webhook') continue;
      yield {
        ...authorizer,
        chain,
        title: authorizer.name ? `Webhook ${quote(authorizer.name)}` : 'The webhook',
        earlier: typesWhere((position) => position < index),
        later: typesWhere((position) => position > index),
      };
    }
  }
}

/** A webhook is keyed by its name, since its position may change. */
export function webhookViolation({ chain, name, path }: Webhook, fault: Fault, ...key: Key): Violation {
  const [violation] = chainFaultsIn(chain, [{ path, ...fault }]);
  return { ...violation, key: [name, ...key] };
}

/** Whether these authorizers include one that can allow any kind of request. */
export function canAllow(types: ReadonlySet<string>): boolean {
  return ['RBAC', 'ABAC', 'AlwaysAllow'].some((type) => types.has(type));
}
