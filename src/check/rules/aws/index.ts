import { admitsNobody } from './admits-nobody';
import { blockedByNetworkAcl } from './blocked-by-network-acl';
import { guardBypassed } from './guard-bypassed';
import { healthCheckFails } from './health-check-fails';
import { hostBitsSet } from './host-bits-set';
import { hostOpenToInternet } from './host-open-to-internet';
import { ignoredSetting } from './ignored-setting';
import { internalButPublic } from './internal-but-public';
import { kubectlLockedOut } from './kubectl-locked-out';
import { listenersNotInInput } from './listeners-not-in-input';
import { missingSecurityGroup } from './missing-security-group';
import { missingVpcEndpoint } from './missing-vpc-endpoint';
import { noAdministrator } from './no-administrator';
import { noInternetRoute } from './no-internet-route';
import { noPassthroughListener } from './no-passthrough-listener';
import { noSharedCipher } from './no-shared-cipher';
import { nodesLockedOut } from './nodes-locked-out';
import { openEndpointService } from './open-endpoint-service';
import { openRelay } from './open-relay';
import { openToEveryNetwork } from './open-to-every-network';
import { plaintextListener } from './plaintext-listener';
import { plaintextToTlsPort } from './plaintext-to-tls-port';
import { podsUnreachable } from './pods-unreachable';
import { proxyInFront } from './proxy-in-front';
import { selfConnectionFails } from './self-connection-fails';
import { targetUnreachable } from './target-unreachable';
import { vpcDnsOff } from './vpc-dns-off';
import { vpcEndpointBlocked } from './vpc-endpoint-blocked';
import { webhookUnreachable } from './webhook-unreachable';
import { Rule } from '../../analysis';
import { allowingForConditions } from '../../violations';

const RULES = [
  admitsNobody,
  blockedByNetworkAcl,
  guardBypassed,
  healthCheckFails,
  hostBitsSet,
  hostOpenToInternet,
  ignoredSetting,
  internalButPublic,
  kubectlLockedOut,
  listenersNotInInput,
  missingSecurityGroup,
  missingVpcEndpoint,
  noAdministrator,
  noInternetRoute,
  noPassthroughListener,
  noSharedCipher,
  nodesLockedOut,
  openEndpointService,
  openRelay,
  openToEveryNetwork,
  plaintextListener,
  plaintextToTlsPort,
  podsUnreachable,
  proxyInFront,
  selfConnectionFails,
  targetUnreachable,
  vpcDnsOff,
  vpcEndpointBlocked,
  webhookUnreachable,
];

/** The rules about the clusters, load balancers and machines that the input creates itself. */
export const AWS_RULES: readonly Rule[] = RULES.map(allowingForConditions);
