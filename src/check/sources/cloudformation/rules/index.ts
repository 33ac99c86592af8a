import { duplicateAccessEntry } from './duplicate-access-entry';
import { duplicateListener } from './duplicate-listener';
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
import { malformedRange } from './malformed-range';
import { noClusterEndpoint } from './no-cluster-endpoint';
import { outOfRange } from './out-of-range';
import { allowingForPlaceholders } from './placeholders';
import { protocolMismatch } from './protocol-mismatch';
import { quotaExceeded } from './quota-exceeded';
import { reservedRange } from './reserved-range';
import { TemplateRule } from './rule';
import { securityGroupQuota } from './security-group-quota';
import { unsupportedCertificate } from './unsupported-certificate';
import { allowingForConditions } from '../../../violations';

const RULES = [
  duplicateAccessEntry,
  duplicateListener,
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
  malformedRange,
  noClusterEndpoint,
  outOfRange,
  protocolMismatch,
  quotaExceeded,
  reservedRange,
  securityGroupQuota,
  unsupportedCertificate,
];

/** The rules about templates that will not deploy. */
export const TEMPLATE_RULES: readonly TemplateRule[] = RULES.map(allowingForConditions).map(allowingForPlaceholders);
