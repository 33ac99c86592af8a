import { Aspects, Stack, Stage } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct, IConstruct } from 'constructs';
import { Access } from '../access/access';
import { allowIngress } from '../access/ingress';
import { resolveAccess } from '../access/resolve';

/** Ahead of users' aspects, so that those see the endpoints. */
const ASPECT_PRIORITY = 0;

export interface VpcEndpointsProps {
  readonly vpc: ec2.IVpc;
  readonly subnets: ec2.ISubnet[];
  /** The names after `com.amazonaws.<region>.`. */
  readonly services: readonly string[];
  /** The construct that is deployed only once the endpoints exist. */
  readonly dependent: IConstruct;
}

/**
 * Adds the VPC endpoints that the app lacks.
 * It decides at synthesis, since the user may add their own later in the app.
 */
export class VpcEndpoints extends Construct {
  private securityGroup?: ec2.SecurityGroup;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: VpcEndpointsProps,
  ) {
    super(scope, id);
    props.dependent.node.addDependency(this);
    Aspects.of(this).add({ visit: (node) => node === this && this.addMissing() }, { priority: ASPECT_PRIORITY });
  }

  private addMissing(): void {
    const { vpc, services, dependent } = this.props;
    const inVpc = this.node.root.node
      .findAll()
      .filter(ec2.CfnVPCEndpoint.isCfnVPCEndpoint)
      .filter((endpoint) => isInVpc(endpoint, vpc));
    for (const service of new Set(services)) {
      const existing = inVpc.filter((endpoint) => serves(endpoint, service));
      // Wait only for endpoints that this class made: they refer to nothing but the VPC, so they cannot make a cycle.
      const ours = existing.filter(({ node }) => node.scopes.some((scope) => scope instanceof VpcEndpoints));
      dependent.node.addDependency(...ours);
      if (existing.some(({ privateDnsEnabled }) => privateDnsEnabled)) continue;
      if (service === 's3') this.addS3Gateway(existing);
      else this.addInterface(service);
    }
  }

  /** A route table takes one S3 gateway, so ours serves only the tables that have none. */
  private addS3Gateway(existing: ec2.CfnVPCEndpoint[]): void {
    const served = new Set(existing.flatMap(({ routeTableIds }) => routeTableIds ?? []));
    const subnets = this.props.subnets.filter(({ routeTable }) => !served.has(routeTable.routeTableId));
    if (subnets.length === 0) return;
    new ec2.GatewayVpcEndpoint(this, 's3', {
      vpc: this.props.vpc,
      service: ec2.GatewayVpcEndpointAwsService.S3,
      subnets: [{ subnets }],
    });
  }

  private addInterface(service: string): void {
    const { vpc, subnets } = this.props;
    new ec2.InterfaceVpcEndpoint(this, service, {
      vpc,
      service: new ec2.InterfaceVpcEndpointAwsService(service),
      subnets: { subnets, onePerAz: true },
      privateDnsEnabled: true,
      open: false,
      securityGroups: [(this.securityGroup ??= this.addSecurityGroup())],
    });
  }

  /** Private DNS sends the whole VPC to an endpoint, so the whole VPC must be let in. */
  private addSecurityGroup(): ec2.SecurityGroup {
    const { vpc } = this.props;
    const group = new ec2.SecurityGroup(this, 'SecurityGroup', {
      vpc,
      description: 'VPC endpoints',
      allowAllOutbound: false,
      disableInlineRules: false,
    });
    allowIngress(group, ec2.Port.HTTPS, resolveAccess(Access.vpcOnly(), { where: this.node.path, vpc, ipv6: false }));
    const secondaryRanges = vpc.node.root.node.findAll().filter(ec2.CfnVPCCidrBlock.isCfnVPCCidrBlock);
    for (const { cidrBlock, vpcId } of secondaryRanges) {
      if (cidrBlock && vpcId === vpc.vpcId) group.addIngressRule(ec2.Peer.ipv4(cidrBlock), ec2.Port.HTTPS, 'VPC');
    }
    return group;
  }
}

function isInVpc({ vpcId, stack }: ec2.CfnVPCEndpoint, vpc: ec2.IVpc): boolean {
  return vpcId === vpc.vpcId && Stage.of(stack) === Stage.of(vpc);
}

function serves(endpoint: ec2.CfnVPCEndpoint, service: string): boolean {
  // The name is a string, or an Fn::Join or Fn::Sub whose last part ends in the service.
  const name = JSON.stringify(Stack.of(endpoint).resolve(endpoint.serviceName)) ?? '';
  return name.includes(`.${service}"`) || name.includes(`.${service}.cn"`);
}
