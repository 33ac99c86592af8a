import { admitsNobody } from './admits-nobody';
import { blockedByNetworkAcl } from './blocked-by-network-acl';
import { allowingForConditions } from './conditions';
import { duplicateAccessEntry } from './duplicate-access-entry';
import { duplicateListener } from './duplicate-listener';
import { healthCheckFails } from './health-check-fails';
import { hostBitsSet } from './host-bits-set';
import { hostOpenToInternet } from './host-open-to-internet';
import { ignoredSetting } from './ignored-setting';
import { internalButPublic } from './internal-but-public';
import { invalidAccessEntry } from './invalid-access-entry';
import { invalidAccessLogs } from './invalid-access-logs';
import { invalidAttribute } from './invalid-attribute';
import { invalidClassicPolicy } from './invalid-classic-policy';
import { invalidHealthCheck } from './invalid-health-check';
import { invalidListener } from './invalid-listener';
import { invalidName } from './invalid-name';
import { invalidSecurityGroupRule } from './invalid-security-group-rule';
import { invalidSubnets } from './invalid-subnets';
import { invalidTarget } from './invalid-target';
import { invalidTlsPolicy } from './invalid-tls-policy';
import { kubectlLockedOut } from './kubectl-locked-out';
import { malformedRange } from './malformed-range';
import { missingSecurityGroup } from './missing-security-group';
import { missingVpcEndpoint } from './missing-vpc-endpoint';
import { noAdministrator } from './no-administrator';
import { noClusterEndpoint } from './no-cluster-endpoint';
import { noInternetRoute } from './no-internet-route';
import { noPassthroughListener } from './no-passthrough-listener';
import { nodesLockedOut } from './nodes-locked-out';
import { openEndpointService } from './open-endpoint-service';
import { openToEveryNetwork } from './open-to-every-network';
import { outOfRange } from './out-of-range';
import { plaintextListener } from './plaintext-listener';
import { plaintextToTlsPort } from './plaintext-to-tls-port';
import { protocolMismatch } from './protocol-mismatch';
import { quotaExceeded } from './quota-exceeded';
import { reservedRange } from './reserved-range';
import { securityGroupQuota } from './security-group-quota';
import { selfConnectionFails } from './self-connection-fails';
import { targetUnreachable } from './target-unreachable';
import { unsupportedCertificate } from './unsupported-certificate';
import { vpcDnsOff } from './vpc-dns-off';
import { Rule } from '../rule';

/** The rules about CloudFormation resources. */
export const AWS_RULES: readonly Rule[] = [
  admitsNobody,
  blockedByNetworkAcl,
  duplicateAccessEntry,
  duplicateListener,
  healthCheckFails,
  hostBitsSet,
  hostOpenToInternet,
  ignoredSetting,
  internalButPublic,
  invalidAccessEntry,
  invalidAccessLogs,
  invalidAttribute,
  invalidClassicPolicy,
  invalidHealthCheck,
  invalidListener,
  invalidName,
  invalidSecurityGroupRule,
  invalidSubnets,
  invalidTarget,
  invalidTlsPolicy,
  kubectlLockedOut,
  malformedRange,
  missingSecurityGroup,
  missingVpcEndpoint,
  noAdministrator,
  noClusterEndpoint,
  noInternetRoute,
  noPassthroughListener,
  nodesLockedOut,
  openEndpointService,
  openToEveryNetwork,
  outOfRange,
  plaintextListener,
  plaintextToTlsPort,
  protocolMismatch,
  quotaExceeded,
  reservedRange,
  securityGroupQuota,
  selfConnectionFails,
  targetUnreachable,
  unsupportedCertificate,
  vpcDnsOff,
].map(allowingForConditions);
