import { apiServerUnreachable } from './api-server-unreachable';
import { argumentDropsDefault } from './argument-drops-default';
import { argumentNotJudged } from './argument-not-judged';
import { argumentReordered } from './argument-reordered';
import { authorizerAllowsAll } from './authorizer-allows-all';
import { authorizerChainDiffers } from './authorizer-chain-differs';
import { authorizerChainUnknown } from './authorizer-chain-unknown';
import { authorizerMissing } from './authorizer-missing';
import { etcdOpen } from './etcd-open';
import { fileNotMounted } from './file-not-mounted';
import { joinCannotWork } from './join-cannot-work';
import { kubeletOpen } from './kubelet-open';
import { machineAddressShared } from './machine-address-shared';
import { probesUnauthorized } from './probes-unauthorized';
import { webhookBlocksComponents } from './webhook-blocks-components';
import { webhookBlocksProbes } from './webhook-blocks-probes';
import { webhookConditionUnguarded } from './webhook-condition-unguarded';
import { webhookFailsOpen } from './webhook-fails-open';
import { Rule } from '../../analysis';

/** The rules about kubeadm's control plane and nodes. */
export const KUBEADM_RULES: readonly Rule[] = [
  apiServerUnreachable,
  argumentDropsDefault,
  argumentNotJudged,
  argumentReordered,
  authorizerAllowsAll,
  authorizerChainDiffers,
  authorizerChainUnknown,
  authorizerMissing,
  etcdOpen,
  fileNotMounted,
  joinCannotWork,
  kubeletOpen,
  machineAddressShared,
  probesUnauthorized,
  webhookBlocksComponents,
  webhookBlocksProbes,
  webhookConditionUnguarded,
  webhookFailsOpen,
];
