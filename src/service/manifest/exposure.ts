import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { AnnotationWriter } from './annotation-writer';
import { fitRuleQuota, ruleQuota } from '../../access/quota';
import { resolveAccess, ResolvedAccess } from '../../access/resolve';
import { acknowledgementAnnotation } from '../../core/acknowledgement';
import { annotationKey, readersOf } from '../../core/controllers';
import { QUOTAS } from '../../core/limits';
import { ServiceOptions } from '../options';

/**
 * Writes the annotations that choose the controller and the scheme.
 * Returns the access for `loadBalancerSourceRanges`.
 */
export function writeExposure(
  writer: AnnotationWriter,
  options: ServiceOptions,
  vpc: ec2.IVpc | readonly string[] | undefined,
): ResolvedAccess {
  if (options.dualStack && !writer.reads('ip-address-type')) {
    writer.unsupported('dualStack', readersOf('ip-address-type'));
  }
  const access = resolveSourceRanges(writer, options, vpc);

  if (writer.controllerId === 'cloud-provider-nlb') writer.set('controller', 'type', 'nlb');
  // Written even for the cloud provider, which ignores it,
  // because a webhook may hand a Service that has no class to another controller.
  writer.annotations.set(annotationKey('scheme'), access.internetFacing ? 'internet-facing' : 'internal');
  if (writer.reads('internal')) writer.set('access', 'internal', !access.internetFacing);
  if (writer.reads('ip-address-type')) {
    writer.set('dualStack', 'ip-address-type', options.dualStack ? 'dualstack' : 'ipv4');
  }

  acknowledge(writer, access.wholeInternet ? 'open-to-internet' : 'wide-allowlist', access.reason);
  writer.warn(...access.warnings);
  return access;
}

export function acknowledge(writer: AnnotationWriter, rule: string, reason: string | undefined): void {
  if (!reason) return;
  for (const [key, value] of Object.entries(acknowledgementAnnotation(rule, reason))) {
    writer.annotations.set(key, value);
  }
}

function resolveSourceRanges(
  writer: AnnotationWriter,
  options: ServiceOptions,
  vpc: ec2.IVpc | readonly string[] | undefined,
): ResolvedAccess {
  const { where } = writer;
  const howToEnableIpv6 = writer.reads('ip-address-type') ? 'set dualStack' : undefined;
  const access = resolveAccess(options.access, { where, vpc, ipv6: options.dualStack ?? false, howToEnableIpv6 });
  if (access.groups.length > 0 || access.prefixLists.length > 0) {
    writer.refuse(
      'unsupported-peer',
      `The access names a ${access.groups.length > 0 ? 'security group' : 'prefix list'}, and a Service can enforce only address ranges.`,
      'Name ranges, or put a ServiceTarget behind a SecureApiLoadBalancer.',
    );
  }

  const quota = ruleQuota(where, options.rulesPerSecurityGroup);
  if (quota > QUOTAS.rulesPerSecurityGroup) {
    acknowledge(writer, 'source-range-quota', `rulesPerSecurityGroup is ${quota}`);
  }
  return fitRuleQuota(access, {
    where,
    limit: Math.floor(quota / options.ports.length),
    holder:
      options.ports.length === 1 ? 'one security group' : `each of ${options.ports.length} ports in one security group`,
    fix: "Shorten the list, or raise the account's quota and set rulesPerSecurityGroup.",
  });
}
