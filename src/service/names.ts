import { Token } from 'aws-cdk-lib';
import { PerimeterError } from '../core/errors';
import { quote } from '../core/text';

const LABEL = '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?';
const WORD = '[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?';
const DOMAIN = `${LABEL}(\\.${LABEL})*`;
const LOWER_CASE = 'lower-case letters, digits and inner hyphens';

const SYNTAX = {
  service: [`(?=[a-z])${LABEL}`, `Use up to 63 ${LOWER_CASE}, starting with a letter.`],
  label: [LABEL, `Use up to 63 ${LOWER_CASE}.`],
  domain: [`(?=.{1,253}$)${DOMAIN}`, `Use ${LOWER_CASE}, with dots between the parts.`],
  hostname: [
    `(?=.{1,254}$)(\\*\\.)?${DOMAIN}\\.?`,
    `Give one name in each item, such as proxy.example.com, in ${LOWER_CASE}.`,
  ],
  containerPort: [
    `(?=.{1,15}$)(?=.*[a-z])(?!.*--)${LABEL}`,
    `Use up to 15 ${LOWER_CASE}; a number belongs in targetPort.`,
  ],
  key: [
    `((?=[^/]{1,253}/)${DOMAIN}/)?${WORD}`,
    'Use up to 63 letters, digits and inner "-", "_" or ".", after an optional domain and slash.',
  ],
  value: [`(${WORD})?`, 'Use a string of up to 63 letters, digits and inner "-", "_" or ".".'],
} as const;

/** Returns a text that Kubernetes accepts as that kind of name. A token passes as unknown. */
export function requireName(where: string, prop: string, text: string, kind: keyof typeof SYNTAX): string {
  const [pattern, fix] = SYNTAX[kind];
  if (typeof text === 'string' && (Token.isUnresolved(text) || new RegExp(`^${pattern}$`).test(text))) return text;
  throw new PerimeterError('service-invalid-value', { where, problem: `${prop} is ${quote(text)}.`, fix });
}

/** Like `requireName`, for a name that is needed at synthesis and so cannot be a token. */
export function requireKnownName(where: string, prop: string, text: string, kind: keyof typeof SYNTAX): string {
  return requireName(where, prop, requireKnown(where, prop, text), kind);
}

export function requireKnown<Value>(where: string, prop: string, value: Value): Value {
  if (!Token.isUnresolved(value)) return value;
  throw new PerimeterError('token-not-allowed', {
    where,
    problem: `${prop} is a token, but is needed at synthesis.`,
    fix: 'Write the value out.',
  });
}

export function requireLabels(where: string, prop: string, labels: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(labels).map(([key, value]) => [
      requireKnownName(where, `A key of ${prop}`, key, 'key'),
      requireName(where, `${prop}[${quote(key)}]`, value, 'value'),
    ]),
  );
}

/** The list without its repeats. It refuses a lone string, which would be read as a list of letters. */
export function requireList(where: string, prop: string, items: string[]): string[] {
  if (Array.isArray(items)) return [...new Set(requireKnown(where, prop, items))];
  throw new PerimeterError('service-invalid-value', {
    where,
    problem: `${prop} is ${quote(items)}.`,
    fix: 'Give a list of names.',
  });
}
