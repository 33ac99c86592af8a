const { CODES } = require('../../lib/core/codes');

const rows = (codes, kind) => Object.entries(codes).map(([code, meaning]) => `| \`${code}\` | ${kind} | ${meaning} |`);

const sections = Object.entries(CODES).map(([heading, { ERRORS, WARNINGS }]) =>
  [
    `## ${heading}`,
    '',
    '| Code | Kind | Meaning |',
    '| --- | --- | --- |',
    ...rows(ERRORS, 'error'),
    ...rows(WARNINGS, 'warning'),
  ].join('\n'),
);

exports['docs/error-codes.md'] = `# Error codes

An error reads \`[cdk-kube-perimeter:CODE] where: problem fix\`. Codes are permanent; the words around them are not.

A warning is a CDK annotation with the ID \`cdk-kube-perimeter:CODE\`, which \`Annotations.of(construct).acknowledgeWarning\` silences.
Plain values have no construct, and list theirs in \`warnings\`.

${sections.join('\n\n')}
`;
