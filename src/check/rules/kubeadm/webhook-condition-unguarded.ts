import { chainViolation, webhooksIn } from './violations';
import { unguardedCondition } from '../../../core/kubeadm/conditions';
import { within } from '../../../core/kubeadm/fault';
import { Rule } from '../rule';

export const webhookConditionUnguarded: Rule = {
  id: 'webhook-condition-unguarded',
  group: 'kubeadm',
  severity: 'warning',
  summary: "A webhook's match condition fails on requests that lack the attributes that it reads.",
  explanation:
    'A request has either `resourceAttributes` or `nonResourceAttributes`. Reading the other is an error, which the failure ' +
    'policy decides: under `Deny` the request is refused although the webhook is up, and under `NoOpinion` the webhook is skipped.',
  remedy: "Test first, as in `has(request.resourceAttributes) && request.resourceAttributes.namespace == 'prod'`.",
  *check(model) {
    for (const { chain, conditions, path } of webhooksIn(model)) {
      const fault = unguardedCondition(conditions);
      for (const placed of within([...path, 'webhook', 'matchConditions'], fault ? [fault] : [])) {
        yield chainViolation(chain, placed);
      }
    }
  },
};
