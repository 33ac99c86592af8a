import { AWS_RULES } from './aws';
import { ENDPOINT_RULES } from './endpoint';
import { KUBEADM_RULES } from './kubeadm';
import { KUBERNETES_RULES } from './kubernetes';
import { moreOpenThanDeclared } from './more-open-than-declared';
import { notRead } from './not-read';
import { Rule } from '../analysis';

/** The rules that read the model of a unit. */
export const MODEL_RULES: readonly Rule[] = [
  moreOpenThanDeclared,
  ...ENDPOINT_RULES,
  ...AWS_RULES,
  notRead,
  ...KUBERNETES_RULES,
  ...KUBEADM_RULES,
];
