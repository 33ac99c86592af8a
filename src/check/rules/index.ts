import { acknowledgementIgnored } from './acknowledgement-ignored';
import { notRead } from './not-read';
import { Rule } from './rule';

/** Every rule. */
export const RULES: readonly Rule[] = [
  notRead,
  acknowledgementIgnored(ruleIds),
];

export function ruleIds(): string[] {
  return RULES.map(({ id }) => id);
}
