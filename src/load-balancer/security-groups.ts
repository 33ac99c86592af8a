import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { atSynthesis } from './at-synthesis';
import { requireWithinQuota } from './rule-quota';
import { spreadRules } from './spread';
import { admit } from '../access/ingress';
import { ResolvedAccess } from '../access/resolve';
import { PerimeterError } from '../core/errors';
import { QUOTAS } from '../core/limits';
import { declare } from '../validation/declarations';

/** A new description replaces a group. */
export const GROUP_DESCRIPTION = 'API load balancer';

/** How many groups a load balancer can have of its own, beside the user's. */
export function roomForGroups(where: string, rulesPerGroup: number, additional: number): number {
  const limit = Math.min(QUOTAS.securityGroupsPerInterface, Math.floor(QUOTAS.rulesPerInterface / rulesPerGroup));
  if (additional < limit) return limit - additional;
  throw new PerimeterError('too-many-security-groups', {
    where,
    problem: `With its own, the load balancer would have ${additional + 1} security groups, and the limit is ${limit}.`,
    fix: 'Give fewer additionalSecurityGroups.',
  });
}

/** A group that hands rules on to another once its share of the access is in it. */
class MainGroup extends ec2.SecurityGroup {
  public laterRulesGoTo?: () => ec2.ISecurityGroup;

  public addIngressRule(peer: ec2.IPeer, connection: ec2.Port, description?: string, remoteRule?: boolean): void {
    if (this.laterRulesGoTo) this.laterRulesGoTo().addIngressRule(peer, connection, description, remoteRule);
    else super.addIngressRule(peer, connection, description, remoteRule);
  }
}

export interface SecurityGroupsProps {
  readonly vpc: ec2.IVpc;
  readonly access: ResolvedAccess;
  readonly ports: readonly number[];
  readonly rulesPerGroup: number;
  readonly additionalGroups: number;
}

/**
 * The groups of a Network Load Balancer. The access may fill them to the brim, so rules that come later
 * through `connections` get a group to themselves, where the length of the allowlist never moves them.
 */
export class SecurityGroups {
  /** The one that targets admit, and the only one with outbound rules. */
  public readonly main: ec2.SecurityGroup;
  public readonly all: ec2.SecurityGroup[];
  private readonly room: number;
  private connectionsGroup?: ec2.SecurityGroup;

  constructor(
    private readonly scope: Construct,
    private readonly props: SecurityGroupsProps,
  ) {
    const { access, ports, rulesPerGroup } = props;
    const where = scope.node.path;
    this.room = roomForGroups(where, rulesPerGroup, props.additionalGroups);
    const main = new MainGroup(scope, 'SecurityGroup', this.groupProps(GROUP_DESCRIPTION));
    this.main = main;
    this.all = spreadRules(access, ports, { where, rulesPerGroup, groups: this.room }).map((rules, index) => {
      const group =
        index === 0
          ? main
          : new ec2.SecurityGroup(
              scope,
              `SecurityGroup${index + 1}`,
              this.groupProps(`${GROUP_DESCRIPTION}, more of its allowlist`),
            );
      for (const { port, source } of rules) admit(group, ec2.Port.tcp(port), source);
      return group;
    });
    main.laterRulesGoTo = () => (this.connectionsGroup ??= this.createConnectionsGroup());
  }

  private createConnectionsGroup(): ec2.SecurityGroup {
    if (this.all.length === this.room) {
      throw new PerimeterError('too-many-security-groups', {
        where: this.scope.node.path,
        problem: `Sources beside the access need a security group of their own, and all ${this.room + this.props.additionalGroups} are taken.`,
        fix: 'Name the source in "access", shorten the allowlist, or give fewer additionalSecurityGroups.',
      });
    }
    const group = new ec2.SecurityGroup(
      this.scope,
      'Connections',
      this.groupProps(`${GROUP_DESCRIPTION}, sources beside its allowlist`),
    );
    this.all.push(group);
    declare(group.node.defaultChild as ec2.CfnSecurityGroup);
    atSynthesis(this.scope, () => requireWithinQuota(this.scope, group, this.props.access, this.props.rulesPerGroup));
    return group;
  }

  /** Rules stay inline, whatever the context says, so that they need no logical ID. */
  private groupProps(description: string): ec2.SecurityGroupProps {
    return {
      vpc: this.props.vpc,
      description,
      allowAllOutbound: false,
      allowAllIpv6Outbound: false,
      disableInlineRules: false,
    };
  }
}
