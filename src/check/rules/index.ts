import { acknowledgementIgnored } from './acknowledgement-ignored';
import { AWS_RULES } from './aws';
import { ENDPOINT_RULES } from './endpoint';
import { KUBEADM_RULES } from './kubeadm';
import { KUBERNETES_RULES } from './kubernetes';
import { moreOpenThanDeclared } from './more-open-than-declared';
import { notRead } from './not-read';
import { Rule } from './rule';

/** Every rule. */
export const RULES: readonly Rule[] = [
  moreOpenThanDeclared,
  ...ENDPOINT_RULES,
  ...KUBERNETES_RULES,
  ...KUBEADM_RULES,
  ...AWS_RULES,
  notRead,
  acknowledgementIgnored(ruleIds),
];

export function ruleIds(): string[] {
  return RULES.map(({ id }) => id);
}
