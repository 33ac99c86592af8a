import { entriesOf } from '../../../core/kubeadm/arguments';
import { MODE_FLAG } from '../../../core/kubeadm/authorization-flags';
import { Rule } from '../../analysis';
import { chainFaultsIn } from '../../kubeadm-violations';

export const authorizerAllowsAll: Rule = {
  id: 'authorizer-allows-all',
  group: 'kubeadm',
  severity: 'error',
  summary: 'The API server allows every request of everyone who can sign in.',
  explanation:
    'Node and RBAC never deny: they allow, or pass the request on. So `AlwaysAllow` anywhere in the chain gives every ' +
    'service account and user full control. An empty `authorization-mode` or `authorization-config` does the same: it takes the ' +
    "place of kubeadm's default, and an API server with no chain uses `AlwaysAllow`.",
  remedy: 'Remove `AlwaysAllow`, or the empty argument, and grant rights through RBAC.',
  *check({ authorizerChains }) {
    for (const chain of authorizerChains) {
      const modes = entriesOf(chain.cluster?.components.apiServer.args ?? [], MODE_FLAG) ?? [];
      const types = chain.authorizers.value?.map(({ type }) => type) ?? modes;
      if (!types.includes('AlwaysAllow')) continue;
      const isImplied = chain.source === chain.cluster?.subject && modes.length === 0;
      yield* chainFaultsIn(chain, [isImplied ? NO_CHAIN : IN_CHAIN], [isImplied]);
    }
  },
};

const NO_CHAIN = {
  problem: 'An empty argument leaves the API server with no chain of authorizers, so it allows every request.',
  fix: 'Remove the argument, or give it a value.',
};
const IN_CHAIN = {
  problem: 'AlwaysAllow is in the chain of authorizers, so RBAC restricts nobody.',
  fix: 'Remove it.',
};
