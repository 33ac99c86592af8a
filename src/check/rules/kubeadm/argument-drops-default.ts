import { argumentViolation, componentsIn } from './violations';
import { droppedDefaults } from '../../../core/kubeadm/defaults';
import { Rule } from '../rule';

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
  *check(model) {
    for (const [cluster, component] of componentsIn(model)) {
      for (const fault of droppedDefaults(component.name, component.args)) {
        yield argumentViolation(cluster, component, fault);
      }
    }
  },
};
