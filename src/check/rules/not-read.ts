import { Rule } from '../analysis';
import { groupBy, uniqueBy } from '../collections';

export const notRead: Rule = {
  id: 'not-read',
  group: 'Unknown',
  severity: 'warning',
  summary: 'A part of the input that may hold endpoints could not be read.',
  explanation:
    'A nested stack whose template is elsewhere, a macro, a loop over an unknown list and an unrendered Helm chart all ' +
    'make resources that the checker cannot see. So do a chart that a stack, Flux or Argo CD installs, a kustomization, ' +
    'a ListenerSet, and a patch of an object that the input does not hold; ' +
    'those are reported where their name or settings point to a load balancer. The report says nothing about those, good or bad.',
  remedy:
    'Give the checker the missing part: the whole `cdk.out` folder, the processed template from ' +
    '`aws cloudformation get-template --template-stage Processed`, or the output of `helm template` or `kubectl kustomize`.',
  *check({ unread }) {
    // One template can have several macros.
    for (const parts of groupBy(unread, ({ subject }) => subject.id).values()) {
      for (const [index, { subject, cause, fix }] of uniqueBy(parts, ({ fingerprint }) => fingerprint).entries()) {
        yield { subject, key: [index], message: cause, fix };
      }
    }
  },
};
