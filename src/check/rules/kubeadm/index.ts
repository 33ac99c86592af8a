import { argumentDropsDefault } from './argument-drops-default';
import { argumentReordered } from './argument-reordered';
import { authorizerAllowsAll } from './authorizer-allows-all';
import { authorizerChainDiffers } from './authorizer-chain-differs';
import { authorizerChainRejected } from './authorizer-chain-rejected';
import { authorizerChainUnknown } from './authorizer-chain-unknown';
import { authorizerMissing } from './authorizer-missing';
import { fileNotMounted } from './file-not-mounted';
import { kubeadmConfigRejected } from './kubeadm-config-rejected';
import { kubeadmFieldIgnored } from './kubeadm-field-ignored';
import { probesUnauthorized } from './probes-unauthorized';
import { webhookBlocksComponents } from './webhook-blocks-components';
import { webhookBlocksProbes } from './webhook-blocks-probes';
import { webhookConditionUnguarded } from './webhook-condition-unguarded';
import { webhookFailsOpen } from './webhook-fails-open';
import { Rule } from '../rule';

export const KUBEADM_RULES: readonly Rule[] = [
  authorizerChainRejected,
  authorizerAllowsAll,
  authorizerMissing,
  authorizerChainDiffers,
  authorizerChainUnknown,
  webhookFailsOpen,
  webhookBlocksProbes,
  webhookBlocksComponents,
  webhookConditionUnguarded,
  probesUnauthorized,
  kubeadmConfigRejected,
  kubeadmFieldIgnored,
  argumentDropsDefault,
  argumentReordered,
  fileNotMounted,
];
