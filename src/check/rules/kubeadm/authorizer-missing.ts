import { restrictiveChains } from './chains';
import { missingAuthorizers } from '../../../core/kubeadm/chain';
import { Rule } from '../../analysis';
import { defined } from '../../collections';
import { chainFaultsIn } from '../../kubeadm-violations';

export const authorizerMissing: Rule = {
  id: 'authorizer-missing',
  group: 'kubeadm',
  severity: 'warning',
  summary: 'The chain of authorizers lacks Node or RBAC.',
  explanation:
    "A chain replaces kubeadm's `Node,RBAC` whole, and nothing is added back. Kubelets need Node. Joining, the controllers " +
    'and `admin.conf` need RBAC. The cluster works without them only if another authorizer grants all that they would.',
  remedy: 'List `Node` and `RBAC` beside your own authorizers.',
  *check({ authorizerChains }) {
    for (const chain of restrictiveChains(authorizerChains)) {
      yield* chainFaultsIn(chain, defined([missingAuthorizers(chain.types)]), chain.types);
    }
  },
};
