import { appliedObjects } from '../../model/kubernetes/patches';
import { Rule } from '../rule';

export const appliedTwice: Rule = {
  id: 'applied-twice',
  group: 'Exposed',
  severity: 'error',
  summary: 'Two resources apply the same Service or Ingress to one cluster.',
  explanation:
    'Without `overwrite`, the second one fails to deploy. With it, whichever was deployed last decides who can reach the load balancer. ' +
    'This is an error where one of them is a construct of this library, whose `access` would no longer hold, and otherwise a warning.',
  remedy: 'Keep one of them, or give each its own name.',
  *check({ inputs, kubernetes }) {
    const balanced = new Set(kubernetes.balancers.map(({ manifest }) => manifest));
    for (const all of appliedObjects(inputs.manifests).values()) {
      const subject = all.find(({ declared }) => declared) ?? all[0];
      const other = all.find(({ appliedBy }) => appliedBy !== subject.appliedBy && !appliedBy!.condition);
      if (!other || subject.appliedBy!.condition || !all.some((manifest) => balanced.has(manifest))) continue;
      yield {
        subject,
        related: [other],
        severity: subject.declared ? undefined : 'warning',
        message: `${other.appliedBy!.id} applies the same ${subject.kind}, and the last one to be deployed decides who can reach it.`,
        fix: 'Remove one of them, or rename it.',
      };
    }
  },
};
