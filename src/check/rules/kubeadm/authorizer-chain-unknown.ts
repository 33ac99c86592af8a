import { chainViolation } from './violations';
import { authorizationConfigPath } from '../../../core/kubeadm/authorization-flags';
import { kubeadmModel } from '../../model/kubeadm';
import { Unknown } from '../../read/inputs';
import { Rule } from '../rule';

export const authorizerChainUnknown: Rule = {
  id: 'authorizer-chain-unknown',
  group: 'Unknown',
  severity: 'warning',
  summary: "The order of a kubeadm cluster's authorizers cannot be told from the inputs.",
  explanation:
    '`authorization-config` holds a path on a machine. The checker takes it to mean an `AuthorizationConfiguration` in the ' +
    'same input, or else the nearest one in a file of that name. With none, or two equally near, it says nothing about the chain.',
  remedy:
    'Check the two files together, and keep the name that the argument gives. Write `authorization-mode` once, with commas.',
  *check({ inputs }) {
    for (const chain of kubeadmModel(inputs).chains) {
      if (!(chain.authorizers instanceof Unknown)) continue;
      yield chainViolation(chain, {
        problem: `The chain of authorizers is unknown: ${chain.authorizers.reason}.`,
        fix: authorizationConfigPath(chain.cluster?.components.apiServer.args ?? [])
          ? 'Give the checker that one file too, under the same name.'
          : 'Give authorization-mode once, as text, with the modes joined by commas.',
      });
    }
  },
};
