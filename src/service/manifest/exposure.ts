import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Draft } from './draft';
import { fitRuleQuota, ruleQuota } from '../../access/quota';
import { resolveAccess, ResolvedAccess } from '../../access/resolve';
import { acknowledgementAnnotation } from '../../core/acknowledgement';
import { annotationKey, readersOf } from '../../core/controllers';
import { QUOTAS } from '../../core/limits';
import { ServiceOptions } from '../options';

/** Writes the owner and the scheme, and returns the access as the source ranges must state it. */
export function writeExposure(
  draft: Draft,
  options: ServiceOptions,
  vpc: ec2.IVpc | readonly string[] | undefined,
): ResolvedAccess {
  if (options.dualStack && !draft.reads('ip-address-type')) {
    draft.unsupported('dualStack', readersOf('ip-address-type'));
  }
  const access = rangesOf(draft, options, vpc);

  if (draft.id === 'cloud-provider-nlb') draft.set('controller', 'type', 'nlb');
  // Also for the cloud provider, which ignores it: a webhook may hand a Service that has no class to another controller.
  draft.annotations.set(annotationKey('scheme'), access.internetFacing ? 'internet-facing' : 'internal');
  if (draft.reads('internal')) draft.set('access', 'internal', !access.internetFacing);
  if (draft.reads('ip-address-type')) {
    draft.set('dualStack', 'ip-address-type', options.dualStack ? 'dualstack' : 'ipv4');
  }

  acknowledge(draft, access.wholeInternet ? 'open-to-internet' : 'wide-allowlist', access.reason);
  draft.warn(...access.warnings);
  return access;
}

export function acknowledge(draft: Draft, rule: string, reason: string | undefined): void {
  for (const [key, value] of Object.entries(reason ? acknowledgementAnnotation(rule, reason) : {})) {
    draft.annotations.set(key, value);
  }
}

function rangesOf(
  draft: Draft,
  options: ServiceOptions,
  vpc: ec2.IVpc | readonly string[] | undefined,
): ResolvedAccess {
  const { where } = draft;
  const howToEnableIpv6 = draft.reads('ip-address-type') ? 'set dualStack' : undefined;
  const access = resolveAccess(options.access, { where, vpc, ipv6: options.dualStack ?? false, howToEnableIpv6 });
  if (access.groups.length > 0 || access.prefixLists.length > 0) {
    draft.refuse(
      'unsupported-peer',
      `The access names a ${access.groups.length > 0 ? 'security group' : 'prefix list'}, and a Service can enforce only address ranges.`,
      'Name ranges, or put a ServiceTarget behind a SecureApiLoadBalancer.',
    );
  }

  const quota = ruleQuota(where, options.rulesPerSecurityGroup);
  if (quota > QUOTAS.rulesPerSecurityGroup) {
    acknowledge(draft, 'source-range-quota', `rulesPerSecurityGroup is ${quota}`);
  }
  return fitRuleQuota(access, {
    where,
    limit: Math.floor(quota / options.ports.length),
    holder:
      options.ports.length === 1 ? 'one security group' : `each of ${options.ports.length} ports in one security group`,
    fix: "Shorten the list, or raise the account's quota and set rulesPerSecurityGroup.",
  });
}
