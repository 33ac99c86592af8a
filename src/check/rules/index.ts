import { AWS_RULES } from './aws';
import { ENDPOINT_RULES } from './endpoint';
import { KUBEADM_RULES } from './kubeadm';
import { KUBERNETES_RULES } from './kubernetes';
import { moreOpenThanDeclared } from './more-open-than-declared';
import { namedSourceLockedOut } from './named-source-locked-out';
import { notRead } from './not-read';
import { Analysis, Rule } from '../analysis';

const GENERAL_RULES: readonly Rule[] = [
  moreOpenThanDeclared,
  namedSourceLockedOut,
  ...ENDPOINT_RULES,
  ...AWS_RULES,
  notRead,
];

/** The rules that read the model of a unit. */
export const MODEL_RULES: readonly Rule[] = [...GENERAL_RULES, ...KUBERNETES_RULES, ...KUBEADM_RULES];

/** Leaves out the rules that have nothing to read, since compiling them is a good part of a small check. */
export function rulesFor(unit: Analysis): Rule[] {
  const kubeadmParts = [unit.kubeadmClusters, unit.joiningNodes, unit.kubelets, unit.authorizerChains];
  return [
    ...GENERAL_RULES,
    ...(unit.kubernetesObjects.length > 0 ? KUBERNETES_RULES : []),
    ...(kubeadmParts.some(({ length }) => length > 0) ? KUBEADM_RULES : []),
  ];
}
