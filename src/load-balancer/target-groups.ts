import { Annotations, Duration, Token, Tokenization } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Construct } from 'constructs';
import { ListenerSpec } from './api-listener';
import { Backend, requireSameBackend } from './backend';
import { Probe } from './health-check';
import { allowFromLoadBalancer, securityGroupsOf } from './targets';
import { PerimeterError } from '../core/errors';
import { warn } from '../private/warn';

export interface TargetGroupsProps {
  /** Ends each group's construct ID, so that another suffix gives new groups. */
  readonly idSuffix: string;
  readonly vpc: ec2.IVpc;
  readonly backend: Backend;
  readonly probe: Probe;
  readonly drainingSeconds: number;
  readonly preserveClientIp: boolean;
  readonly ipAddressType?: elbv2.TargetGroupIpAddressType;
  readonly loadBalancerGroup: ec2.SecurityGroup;
  /** Used for each target whose own security groups are not known. */
  readonly targetSecurityGroups: readonly ec2.ISecurityGroup[];
}

/**
 * The target groups of a Network Load Balancer, which all hold the same targets,
 * and the rules that let it reach them.
 */
export class TargetGroups {
  /** The security groups of each target. */
  public readonly targets = new Map<elbv2.INetworkLoadBalancerTarget, readonly ec2.ISecurityGroup[]>();
  private readonly byProtocol = new Map<elbv2.Protocol, elbv2.NetworkTargetGroup>();
  private targetType?: elbv2.TargetType;

  constructor(
    private readonly scope: Construct,
    private readonly props: TargetGroupsProps,
  ) {
    allowFromLoadBalancer(
      props.loadBalancerGroup,
      props.targetSecurityGroups,
      new Set([props.backend.port, props.probe.port]),
    );
  }

  public get all(): elbv2.NetworkTargetGroup[] {
    return [...this.byProtocol.values()];
  }

  /** The target group for a listener, created on first use. Call this for every listener before adding a target. */
  public groupFor({ kind }: ListenerSpec): elbv2.NetworkTargetGroup {
    const protocol = kind === 'tls' && this.props.backend.tls ? elbv2.Protocol.TLS : elbv2.Protocol.TCP;
    const group = this.byProtocol.get(protocol) ?? this.create(protocol);
    this.byProtocol.set(protocol, group);
    return group;
  }

  public add(target: elbv2.INetworkLoadBalancerTarget, named: readonly ec2.ISecurityGroup[] = []): void {
    const { backend, probe, loadBalancerGroup, targetSecurityGroups } = this.props;
    if (typeof target?.attachToNetworkTargetGroup !== 'function') {
      this.refuse(
        'A target is not an INetworkLoadBalancerTarget.',
        'Wrap an instance in InstanceTarget, and an address in IpTarget.',
      );
    }
    if (this.targets.has(target)) {
      if (named.length > 0) {
        this.refuse(
          'The target is registered already, so securityGroups would have no effect.',
          'Add it once, with its groups.',
        );
      }
      return;
    }
    requireSameBackend(this.scope.node.path, backend, target);

    // An InstanceTarget or IpTarget may name a port of its own, which the probe then follows.
    let port = backend.port;
    for (const group of this.all) {
      group.addTarget({
        attachToNetworkTargetGroup: () => {
          const attachment = this.requireOneType(target.attachToNetworkTargetGroup(group));
          port = attachment.targetJson?.port ?? port;
          return attachment;
        },
      });
    }
    const probePort = probe.port === backend.port ? port : probe.port;
    const ports = new Set([port, probePort]);

    const own = securityGroupsOf(target);
    const groups = own.length + named.length > 0 ? [...new Set([...own, ...named])] : targetSecurityGroups;
    this.targets.set(target, groups);
    allowFromLoadBalancer(loadBalancerGroup, groups, ports, own.length > 0 ? target : undefined);
    if (groups.length === 0) this.allowEgressToAnyTarget(ports);
  }

  private create(protocol: elbv2.Protocol): elbv2.NetworkTargetGroup {
    const { idSuffix, vpc, backend, probe, drainingSeconds, preserveClientIp, ipAddressType } = this.props;
    const known = (value: number) => (Token.isUnresolved(value) ? undefined : value);
    const seconds = (value: number) => (Token.isUnresolved(value) ? undefined : Duration.seconds(value));
    const group = new elbv2.NetworkTargetGroup(
      this.scope,
      `${protocol === elbv2.Protocol.TLS ? 'Tls' : 'Tcp'}Targets${idSuffix}`,
      {
        vpc,
        protocol,
        port: backend.port,
        ipAddressType,
        preserveClientIp,
        proxyProtocolV2: false,
        // A watch never ends by itself.
        connectionTermination: true,
        healthCheck: {
          protocol: probe.protocol as string as elbv2.Protocol,
          port: probe.port === backend.port ? 'traffic-port' : String(probe.port),
          path: probe.path,
          healthyHttpCodes: probe.successCodes,
          interval: seconds(probe.interval),
          timeout: seconds(probe.timeout),
          healthyThresholdCount: known(probe.healthyThreshold),
          unhealthyThresholdCount: known(probe.unhealthyThreshold),
        },
      },
    );
    group.setAttribute('deregistration_delay.timeout_seconds', Tokenization.stringifyNumber(drainingSeconds));

    // The L2 construct checks a token's bounds as if it were a number, so tokens are set on the L1 resource.
    const resource = group.node.defaultChild as elbv2.CfnTargetGroup;
    if (Token.isUnresolved(probe.interval)) resource.healthCheckIntervalSeconds = probe.interval;
    if (Token.isUnresolved(probe.timeout)) resource.healthCheckTimeoutSeconds = probe.timeout;
    if (Token.isUnresolved(probe.healthyThreshold)) resource.healthyThresholdCount = probe.healthyThreshold;
    if (Token.isUnresolved(probe.unhealthyThreshold)) resource.unhealthyThresholdCount = probe.unhealthyThreshold;

    // CDK's warning asks for a prop that our users cannot set.
    // The load balancer has its own warning about having no targets.
    Annotations.of(group).acknowledgeWarning('@aws-cdk/aws-elbv2:targetGroupSpecifyTargetTypeForEmptyTargetGroup');
    return group;
  }

  private requireOneType(attachment: elbv2.LoadBalancerTargetProps): elbv2.LoadBalancerTargetProps {
    const { targetType } = attachment;
    if (targetType !== elbv2.TargetType.INSTANCE && targetType !== elbv2.TargetType.IP) {
      this.refuse(
        `A target has the type "${targetType}".`,
        'Use instances, Auto Scaling groups, addresses or a ServiceTarget.',
      );
    }
    this.targetType ??= targetType;
    if (targetType !== this.targetType) {
      this.refuse('The targets mix instances and IP addresses.', 'Register them all in one way.');
    }
    return attachment;
  }

  /**
   * Opens egress to any address. That exposes nothing,
   * since a load balancer connects only to its registered targets.
   */
  private allowEgressToAnyTarget(ports: Set<number>): void {
    const anywhere =
      this.props.ipAddressType === elbv2.TargetGroupIpAddressType.IPV6 ? ec2.Peer.anyIpv6() : ec2.Peer.anyIpv4();
    for (const port of ports) {
      this.props.loadBalancerGroup.addEgressRule(
        anywhere,
        ec2.Port.tcp(port),
        'Targets whose security group is not known',
      );
    }
    warn(this.scope, {
      code: 'target-security-group-unknown',
      message:
        'A target does not tell its security group, so no rule lets the load balancer into it. Name the group in targetSecurityGroups.',
    });
  }

  private refuse(problem: string, fix: string): never {
    throw new PerimeterError('invalid-targets', { where: this.scope.node.path, problem, fix });
  }
}
