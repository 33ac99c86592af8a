import { KubeadmRule } from './rule';
import { authorizationConfigFaults } from '../../../../core/kubeadm/authorization-config';
import { authorizationFlagFaults } from '../../../../core/kubeadm/authorization-flags';
import { Fault } from '../../../../core/kubeadm/fault';
import { argumentFaultsIn, chainFaultsIn } from '../../../kubeadm-violations';
import { hasPlaceholder } from '../../../model/data';

export const authorizerChainRejected: KubeadmRule = {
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
  *check({ cluster, chain, authorizationFile }) {
    if (cluster) {
      const { apiServer } = cluster.components;
      const args = apiServer.args.map(({ name, value }) => ({
        name,
        value: hasPlaceholder(value ?? '') ? undefined : value,
      }));
      yield* argumentFaultsIn(cluster, apiServer, authorizationFlagFaults(args));
    }
    if (authorizationFile) {
      yield* chainFaultsIn(
        chain,
        Array.from(authorizationConfigFaults(authorizationFile.body, cluster?.minor), withPosition),
      );
    }
  },
};

function withPosition(fault: Fault): Fault {
  const position = fault.path?.[1];
  return position === undefined ? fault : { ...fault, problem: `authorizers[${position}]: ${fault.problem}` };
}
