import { argumentViolation, componentsIn } from './violations';
import { reorderedArguments } from '../../../core/kubeadm/arguments';
import { Rule } from '../rule';

export const argumentReordered: Rule = {
  id: 'argument-reordered',
  group: 'kubeadm',
  severity: 'warning',
  summary: 'An extra argument is repeated, and kubeadm may change the order of its values.',
  explanation:
    'Many kubeadm releases, 1.34.3 among them, sort repeated arguments by value; later patch releases keep the order. ' +
    'Three `authorization-mode` entries Webhook, Node, RBAC come out as Node, RBAC, Webhook, and administrators then never reach ' +
    'the webhook.',
  remedy:
    'Give the argument once, with its values joined by commas. `service-account-issuer` takes no commas: confirm its order in ' +
    'the manifest that your kubeadm writes.',
  *check(model) {
    for (const [cluster, component] of componentsIn(model)) {
      for (const fault of reorderedArguments(component.args)) yield argumentViolation(cluster, component, fault);
    }
  },
};
