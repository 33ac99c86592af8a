import { droppedDefaults } from '../../../core/kubeadm/defaults';
import { Rule } from '../../analysis';
import { argumentFaultsIn } from '../../kubeadm-violations';

export const argumentDropsDefault: Rule = {
  id: 'argument-drops-default',
  group: 'kubeadm',
  severity: 'warning',
  summary: 'An extra argument replaces a list that kubeadm fills, and leaves out one of its entries.',
  explanation:
    "An extra argument takes the place of kubeadm's default of the same name; the two are not merged. Setting " +
    '`enable-admission-plugins` removes `NodeRestriction`, which keeps a kubelet from changing other nodes, and nothing says so.',
  remedy:
    "Repeat kubeadm's entries beside your own. To turn one off on purpose, say so: `NodeRestriction` in " +
    '`disable-admission-plugins`, or `-tokencleaner` in `controllers`.',
  *check({ kubeadmClusters }) {
    for (const cluster of kubeadmClusters) {
      for (const component of Object.values(cluster.components)) {
        yield* argumentFaultsIn(cluster, component, droppedDefaults(component.name, component.args));
      }
    }
  },
};
