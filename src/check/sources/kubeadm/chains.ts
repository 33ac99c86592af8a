import { reorderedArguments } from '../../../core/kubeadm/arguments';
import { authorizationConfigPath, CONFIG_FLAG, MODE_FLAG, modesOf } from '../../../core/kubeadm/authorization-flags';
import { itemsOf } from '../../../core/kubeadm/fault';
import { hasPlaceholder } from '../../model/data';
import { AuthorizerChain, KubeadmCluster, PlacedAuthorizer } from '../../model/kubeadm';
import { Uncertainty } from '../../model/uncertainty';
import { valueFrom } from '../../model/value';
import { member, textAt } from '../documents/document';
import { Manifest } from '../manifest';

/** The chain that `authorization-mode` gives, for a cluster whose AuthorizationConfiguration, if it names one, was not found. */
export function chainInFlags(cluster: KubeadmCluster): AuthorizerChain {
  const { subject, components } = cluster;
  const { args, path: componentPath } = components.apiServer;
  const flag = args.find(({ name }) => name === MODE_FLAG) ?? args.find(({ name }) => name === CONFIG_FLAG);
  const path = flag?.path ?? componentPath;
  const chain = { subject, source: subject, path, cluster };
  const unknown = (cause: Uncertainty) => ({ ...chain, authorizers: { unknown: cause } });

  const file = authorizationConfigPath(args);
  if (file) return unknown({ kind: 'authorization-file', path: file });
  const modes = modesOf(args);
  if (!modes) return unknown({ kind: 'authorization-not-text' });
  if (modes.some(hasPlaceholder)) return unknown({ kind: 'authorization-placeholder', modes: modes.join() });
  const [reordering] = reorderedArguments(args.filter(({ name }) => name === MODE_FLAG));
  if (reordering) return unknown({ kind: 'authorization-repeated', modes: modes.join() });

  const places = { path, failurePolicyPath: path, conditionsPath: path };
  const value = modes.map((type) => ({
    ...places,
    type,
    failurePolicy: type === 'Webhook' ? 'NoOpinion' : undefined,
    conditions: [],
  }));
  return { ...chain, authorizers: { value } };
}

export function chainInFile({ subject, body }: Manifest): AuthorizerChain {
  const value = itemsOf(body.authorizers).map((written, index): PlacedAuthorizer => {
    const path = ['authorizers', index];
    const kubeconfig = textAt(written, 'webhook', 'connectionInfo', 'kubeConfigFile');
    const kubeconfigOrigin = {
      subject,
      path: [...path, 'webhook', 'connectionInfo', 'kubeConfigFile'],
      property: 'kubeConfigFile',
      isDefault: false,
    };
    return {
      type: textAt(written, 'type') ?? '',
      name: textAt(written, 'name'),
      failurePolicy: textAt(written, 'webhook', 'failurePolicy'),
      conditions: itemsOf(member(written, 'webhook', 'matchConditions')).map(
        (condition) => textAt(condition, 'expression') ?? '',
      ),
      path,
      failurePolicyPath: [...path, 'webhook', 'failurePolicy'],
      conditionsPath: [...path, 'webhook', 'matchConditions'],
      kubeconfig: kubeconfig ? valueFrom({ origin: kubeconfigOrigin, written: kubeconfig }, kubeconfig) : undefined,
    };
  });
  return { subject, source: subject, path: ['authorizers'], authorizers: { value } };
}
