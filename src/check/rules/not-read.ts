import { Rule } from '../analysis';
import { groupBy, uniqueBy } from '../collections';

export const notRead: Rule = {
  id: 'not-read',
  group: 'Unknown',
  severity: 'warning',
  summary: 'A part of the input that may hold endpoints could not be read.',
  explanation:
    'A template or base that is elsewhere, a macro, a loop over an unknown list and an unrendered Helm chart all ' +
    "make resources that the checker cannot see. So may a custom resource, an operator's object, a patch, a templated " +
    "file and another tool's file; those are reported where their content points to an endpoint, and otherwise only " +
    'listed by kind at the end of the report. The report says nothing about any of them, good or bad.',
  remedy:
    'Give the checker the missing part: the whole `cdk.out` folder, the processed template from ' +
    '`aws cloudformation get-template --template-stage Processed`, or the output of `helm template` or `kubectl kustomize`. ' +
    'Where there is no such output, review it yourself and acknowledge the finding.',
  *check({ unread }) {
    // One template can have several macros.
    for (const parts of groupBy(unread, ({ subject }) => subject.id).values()) {
      // The fingerprint of a folder is slow to make.
      const distinct = parts.length > 1 ? uniqueBy(parts, ({ fingerprint }) => fingerprint) : parts;
      for (const [index, { subject, cause, fix }] of distinct.entries()) {
        yield { subject, key: [index], message: cause, fix };
      }
    }
  },
};
