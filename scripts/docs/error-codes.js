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

## Catching an error

In TypeScript and JavaScript, a constructor or method that refuses its input throws a \`PerimeterError\`, whose \`code\` is one of those below.

\`\`\`ts
import { PerimeterError } from 'cdk-kube-perimeter';

try {
  Allowlist.fromFile('partners.txt');
} catch (error) {
  if (!PerimeterError.isPerimeterError(error) || error.code !== 'empty-allowlist') throw error;
  console.warn('There are no partners yet.');
}
\`\`\`

Use the guard, since \`instanceof\` fails where an app has two copies of this package. The guard, \`code\` and the members of \`Error\` are
the public API of the class; its constructor is not.

- Python, Java, Go and .NET get only the message, because jsii cannot export an error class. Look for \`[cdk-kube-perimeter:CODE]\` in it.
- Some checks wait until the app is complete. CDK gathers what they refuse into one error of its own, whose message holds the codes.

${sections.join('\n\n')}
`;
