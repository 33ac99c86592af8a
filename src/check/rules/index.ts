import { Rule } from './rule';
import { GENERAL_RULES, manifestRules } from './sets';

/** Every rule. */
export const RULES: readonly Rule[] = [...GENERAL_RULES, ...manifestRules()];

export { ruleIds } from './sets';
