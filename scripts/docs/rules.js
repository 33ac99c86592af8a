const { ALL_RULES } = require('../../lib/check');

const GROUPS = ['Exposed', 'Locked out', 'Weak TLS', 'Will not deploy', 'Silently ignored', 'kubeadm', 'Unknown'];

const rules = [...ALL_RULES].sort((a, b) => (a.id < b.id ? -1 : 1));

for (const { id, group, severity, summary, explanation, remedy } of rules) {
  exports[`docs/rules/${id}.md`] = `# ${id}

${summary}

Group: ${group}. Severity: ${severity}.

## Why

${explanation}

## Fix

${remedy}

If a finding is intended, [acknowledge](../checker.md#acknowledging-a-finding) \`${id}\` with a reason.
`;
}

const sections = [...new Set([...GROUPS, ...rules.map(({ group }) => group)])].map((heading) =>
  [
    `## ${heading}`,
    '',
    '| Rule | Severity | Finds |',
    '| --- | --- | --- |',
    ...rules
      .filter(({ group }) => group === heading)
      .map(({ id, severity, summary }) => `| [${id}](${id}.md) | ${severity} | ${summary.replaceAll('|', '\\|')} |`),
  ].join('\n'),
);

exports['docs/rules/README.md'] = `# Rules

What [the checker](../checker.md) looks for. Rule IDs are permanent. A finding is less severe than its rule where the input leaves doubt.

${sections.join('\n\n')}
`;
