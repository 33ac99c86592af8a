import { chainViolation, soundChains } from './violations';
import { chainDifference } from '../../../core/kubeadm/chain';
import { Rule } from '../rule';

export const authorizerChainDiffers: Rule = {
  id: 'authorizer-chain-differs',
  group: 'kubeadm',
  severity: 'warning',
  summary: "The chain of authorizers is not kubeadm's Node, RBAC.",
  explanation:
    'The first authorizer that allows or denies a request decides it, so the order is a security decision. A webhook after ' +
    "RBAC never sees an administrator's requests. One ahead of RBAC sees nearly all, and the cluster then depends on it.",
  remedy:
    'Put a webhook that must be able to deny ahead of RBAC. When the order is as you intend, acknowledge the finding.',
  *check(model) {
    for (const chain of soundChains(model)) {
      const fault = chainDifference(chain.types);
      if (fault && !chain.types.includes('AlwaysAllow')) yield chainViolation(chain, fault);
    }
  },
};
