/* eslint-disable @typescript-eslint/no-require-imports -- a template without manifests is checked without loading their rules */
import { acknowledgementIgnored } from './acknowledgement-ignored';
import { AWS_RULES } from './aws';
import { ENDPOINT_RULES } from './endpoint';
import { moreOpenThanDeclared } from './more-open-than-declared';
import { notRead } from './not-read';
import { Rule } from './rule';

/** The rules for any input. */
export const GENERAL_RULES: readonly Rule[] = [
  moreOpenThanDeclared,
  ...ENDPOINT_RULES,
  ...AWS_RULES,
  notRead,
  acknowledgementIgnored(ruleIds),
];

/** The rules that find nothing where there is no manifest. */
function manifestRules(): Rule[] {
  return [
    ...(require('./kubernetes') as typeof import('./kubernetes')).KUBERNETES_RULES,
    ...(require('./kubeadm') as typeof import('./kubeadm')).KUBEADM_RULES,
  ];
}

export function everyRule(): Rule[] {
  return [...GENERAL_RULES, ...manifestRules()];
}

export function ruleIds(): string[] {
  return everyRule().map(({ id }) => id);
}
