const MAX_LENGTH = 255;

/** A label in the characters that EC2 takes for a rule's description, or undefined if none is left. */
export function ruleDescription(label = ''): string | undefined {
  const safe = label
    .normalize('NFKD')
    .replace(/[\p{M}'\u2019]/gu, '')
    .replace(/\p{Pd}/gu, '-')
    .replaceAll('&', '+')
    // EC2 takes braces, but CDK would read ${Token[...]} and CloudFormation {{resolve:...}}.
    .replaceAll('{', '(')
    .replaceAll('}', ')')
    .replace(/[^\w.\-:/()#,@[\]+=;!$*]+/g, ' ');
  return safe.trim().slice(0, MAX_LENGTH).trim() || undefined;
}
