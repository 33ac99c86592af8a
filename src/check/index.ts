import { Finding, findingsOf } from './findings';
import { buildModel, Model } from './model';
import { Inputs } from './read/inputs';
import { everyRule, GENERAL_RULES } from './rules';

/** What a check found. Every report is written from this. */
export interface CheckResult {
  readonly model: Model;
  readonly findings: readonly Finding[];
}

export function check(inputs: Inputs): CheckResult {
  const model = buildModel(inputs);
  const rules = inputs.manifests.length > 0 ? everyRule() : GENERAL_RULES;
  return { model, findings: findingsOf(model, rules) };
}
