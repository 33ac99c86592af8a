import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { hasSource, IngressRule, ingressRulesOf, opensPort } from './ingress-rules';
import { unlessMissing } from './unless-missing';
import { Allowlist } from '../access/allowlist';
import { ResolvedAccess } from '../access/resolve';
import { Cidr, readCidr } from '../core/addresses';
import { warn } from '../private/warn';

export interface SelfCall {
  readonly vpc: ec2.IVpc;
  readonly access: ResolvedAccess;
  readonly ports: readonly number[];
  readonly loadBalancerGroups: readonly ec2.ISecurityGroup[];
  /** The security groups of each target; none where they are not known. */
  readonly targets: readonly (readonly ec2.ISecurityGroup[])[];
}

/** Warns when the rules shut the control plane out of its own load balancer. It is not let in unasked. Call this at synthesis. */
export function warnIfTargetsShutOut(
  scope: Construct,
  { vpc, access, ports, loadBalancerGroups, targets }: SelfCall,
): void {
  if (access.wholeInternet || targets.length === 0 || ports.length === 0) return;
  const rules = ingressRulesOf(scope.node.root, loadBalancerGroups).filter((rule) =>
    ports.some((port) => opensPort(rule, port)),
  );
  const advice = access.internetFacing ? adviceForInternet(vpc, rules) : adviceForPrivate(vpc, targets, rules);
  if (advice) {
    warn(scope, {
      code: 'targets-not-admitted',
      message: `kubeadm and the kubelet call the load balancer from the control plane. ${advice}`,
    });
  }
}

function adviceForInternet(vpc: ec2.IVpc, rules: readonly IngressRule[]): string | undefined {
  const gateways = unlessMissing(() => Allowlist.natGatewaysOf(vpc)._entries);
  if (gateways) {
    if (gateways.every((entry) => entry.kind === 'opaque' && rules.some((rule) => hasSource(rule, entry.text)))) {
      return undefined;
    }
    return 'Those calls arrive from the public addresses of the NAT gateways, which "access" does not name. Add Allowlist.natGatewaysOf(vpc), or the nodes\' own public addresses.';
  }
  return 'Those calls arrive from their own or their NAT gateways\' public addresses, which are not known here. Make sure that "access" names them, then acknowledge this warning.';
}

function adviceForPrivate(
  vpc: ec2.IVpc,
  targets: SelfCall['targets'],
  rules: readonly IngressRule[],
): string | undefined {
  const resource = vpc.node.defaultChild;
  const vpcRange = readCidr(
    (ec2.CfnVPC.isCfnVPC(resource) ? resource.cidrBlock : unlessMissing(() => vpc.vpcCidrBlock)) ?? '',
  );
  const mayLieInVpc = ({ cidrIp, sourcePrefixListId }: IngressRule) => {
    if (cidrIp === undefined) return sourcePrefixListId !== undefined;
    const range = readCidr(typeof cidrIp === 'string' ? cidrIp : '');
    return !(range instanceof Cidr && vpcRange instanceof Cidr) || range.contains(vpcRange) || vpcRange.contains(range);
  };
  const admitted = (groups: readonly ec2.ISecurityGroup[]) =>
    rules.some((rule) =>
      groups.length === 0
        ? rule.sourceSecurityGroupId !== undefined
        : groups.some(({ securityGroupId }) => hasSource(rule, securityGroupId)),
    );
  if (rules.some(mayLieInVpc) || targets.every(admitted)) return undefined;
  return 'No rule admits the targets. Name them in "access", or call connections.allowDefaultPortFrom(controlPlane).';
}
