import { chainViolation, soundChains } from './violations';
import { missingAuthorizers } from '../../../core/kubeadm/chain';
import { Rule } from '../rule';

export const authorizerMissing: Rule = {
  id: 'authorizer-missing',
  group: 'kubeadm',
  severity: 'warning',
  summary: 'The chain of authorizers lacks Node or RBAC.',
  explanation:
    "A chain replaces kubeadm's `Node,RBAC` whole, and nothing is added back. Kubelets need Node. Joining, the controllers " +
    'and `admin.conf` need RBAC. The cluster works without them only if another authorizer grants all that they would.',
  remedy: 'List `Node` and `RBAC` beside your own authorizers.',
  *check(model) {
    for (const chain of soundChains(model)) {
      const fault = missingAuthorizers(chain.types);
      if (fault && !chain.types.includes('AlwaysAllow')) yield chainViolation(chain, fault);
    }
  },
};
