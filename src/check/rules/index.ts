import { acknowledgementIgnored } from './acknowledgement-ignored';
import { moreOpenThanDeclared } from './more-open-than-declared';
import { notRead } from './not-read';
import { Rule } from './rule';

/** Every rule. */
export const RULES: readonly Rule[] = [
  moreOpenThanDeclared,
  notRead,
  acknowledgementIgnored(ruleIds),
];

export function ruleIds(): string[] {
  return RULES.map(({ id }) => id);
}
