import { argumentViolation, chainViolation } from './violations';
import { authorizationConfigFaults } from '../../../core/kubeadm/authorization-config';
import { authorizationFlagFaults } from '../../../core/kubeadm/authorization-flags';
import { kubeadmModel } from '../../model/kubeadm';
import { hasPlaceholder } from '../../model/values';
import { Rule } from '../rule';

export const authorizerChainRejected: Rule = {
  id: 'authorizer-chain-rejected',
  group: 'kubeadm',
  severity: 'error',
  summary: 'The API server would refuse to start with this chain of authorizers.',
  explanation:
    '`kubeadm config validate` reads neither the value of `authorization-mode` nor the file that `authorization-config` ' +
    'names. The API server exits on an unknown or repeated mode, a space after a comma, a mode without its file or a file without ' +
    'its mode, both forms at once, and any missing, unknown or out-of-range field of an `AuthorizationConfiguration`. ' +
    'Match conditions are not compiled, so a CEL syntax error is not found.',
  remedy:
    'Correct the value that the finding names. `KubeadmConfig` writes both forms from a list of `Authorizer` values.',
  *check({ inputs }) {
    for (const chain of kubeadmModel(inputs).chains) {
      const { cluster, source } = chain;
      if (cluster) {
        const { apiServer } = cluster.components;
        const args = apiServer.args.map(({ name, value }) => ({
          name,
          value: hasPlaceholder(value ?? '') ? undefined : value,
        }));
        for (const fault of authorizationFlagFaults(args)) yield argumentViolation(cluster, apiServer, fault);
      }
      if (source === cluster?.manifest) continue;
      for (const fault of authorizationConfigFaults(source.body, cluster?.minor)) {
        const position = fault.path?.[1];
        yield chainViolation(chain, {
          ...fault,
          problem: position === undefined ? fault.problem : `authorizers[${position}]: ${fault.problem}`,
        });
      }
    }
  },
};
