import { Aspects, Reference, Stack, Stage, Tokenization } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct, IConstruct } from 'constructs';
import { Access } from '../access/access';
import { allowIngress } from '../access/ingress';
import { resolveAccess } from '../access/resolve';
import { PerimeterError } from '../core/errors';
import { atSynthesis } from '../load-balancer/at-synthesis';
import { warn } from '../private/warn';

/** Ahead of users' aspects, so that those see the endpoints. */
const ASPECT_PRIORITY = 0;

/** The child of a VPC that holds its shared endpoints. */
const SHARED_ID = 'PerimeterEndpoints';

/** The constructs that hold endpoints which this library made. */
const holders = new WeakSet<IConstruct>();

export interface VpcEndpointsProps {
  readonly vpc: ec2.IVpc;
  readonly subnets: ec2.ISubnet[];
  /** The names after `com.amazonaws.<region>.`. */
  readonly services: readonly string[];
  /** The construct that is deployed only once the endpoints exist. */
  readonly dependent: IConstruct;
  /** Whether the endpoints go under the VPC, and so stay while any construct needs them. */
  readonly shared?: boolean;
}

/**
 * Adds the VPC endpoints that the app lacks.
 * It decides at synthesis, since the user may add their own later in the app.
 */
export class VpcEndpoints extends Construct {
  private readonly holder: Construct;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: VpcEndpointsProps,
  ) {
    super(scope, id);
    const { vpc, shared } = props;
    this.holder = shared ? (vpc.node.tryFindChild(SHARED_ID) ?? new Construct(vpc, SHARED_ID)) : this;
    holders.add(this.holder);
    props.dependent.node.addDependency(this.holder);
    Aspects.of(this).add({ visit: (node) => node === this && this.addMissing() }, { priority: ASPECT_PRIORITY });
    atSynthesis(this, () => this.refuseDuplicates());
  }

  private addMissing(): void {
    if (this.props.shared) this.letOwnersGoFirst();
    const inVpc = this.endpointsInVpc();
    for (const service of new Set(this.props.services)) {
      const existing = inVpc.filter((endpoint) => serves(endpoint, service));
      for (const endpoint of existing) this.relyOn(endpoint, service);
      if (existing.some(({ privateDnsEnabled }) => privateDnsEnabled)) continue;
      if (service === 's3') this.addS3Gateway(existing);
      else this.addInterface(service);
    }
  }

  /** A construct that does not share may have deployed its endpoints already, and they cannot move. */
  private letOwnersGoFirst(): void {
    for (const other of Stage.of(this)?.node.findAll() ?? []) {
      const isOwner = other instanceof VpcEndpoints && !other.props.shared;
      if (isOwner && Stage.of(other) === Stage.of(this)) other.addMissing();
    }
  }

  private endpointsInVpc(): ec2.CfnVPCEndpoint[] {
    return this.node.root.node
      .findAll()
      .filter(ec2.CfnVPCEndpoint.isCfnVPCEndpoint)
      .filter((endpoint) => isInVpc(endpoint, this.props.vpc));
  }

  private relyOn(endpoint: ec2.CfnVPCEndpoint, service: string): void {
    const holder = holderOf(endpoint);
    // Wait only for endpoints that this class made: they refer to nothing but the VPC, so they cannot make a cycle.
    if (!holder || holder === this.holder) return;
    this.props.dependent.node.addDependency(endpoint);

    const isUsed = endpoint.routeTableIds?.some((id) => this.routeTableIds.includes(id)) ?? true;
    if (!isUsed) return;
    warn(this, {
      code: 'vpc-endpoint-borrowed',
      message:
        `It uses the ${service} endpoint in ${holder.node.path}, which is deleted with its owner. ` +
        'Give both the same VPC construct and shareVpcEndpoints. If they are deployed, first deploy with addVpcEndpoints: false.',
    });
  }

  private get routeTableIds(): string[] {
    return this.props.subnets.map(({ routeTable }) => routeTable.routeTableId);
  }

  /** A route table takes one S3 gateway, so ours serves only the tables that have none. */
  private addS3Gateway(existing: ec2.CfnVPCEndpoint[]): void {
    const served = new Set(existing.flatMap(({ routeTableIds }) => routeTableIds ?? []));
    const subnets = this.props.subnets.filter(({ routeTable }) => !served.has(routeTable.routeTableId));
    if (subnets.length === 0) return;

    const shared = existing.find((endpoint) => holderOf(endpoint) === this.holder);
    if (shared) {
      const added = subnets.map(({ routeTable }) => routeTable.routeTableId);
      shared.routeTableIds = [...new Set([...(shared.routeTableIds ?? []), ...added])];
      return;
    }
    new ec2.GatewayVpcEndpoint(this.holder, 's3', {
      vpc: this.props.vpc,
      service: ec2.GatewayVpcEndpointAwsService.S3,
      subnets: [{ subnets }],
    });
  }

  private addInterface(service: string): void {
    const { vpc, subnets } = this.props;
    const group = this.holder.node.tryFindChild('SecurityGroup') as ec2.SecurityGroup | undefined;
    new ec2.InterfaceVpcEndpoint(this.holder, service, {
      vpc,
      service: new ec2.InterfaceVpcEndpointAwsService(service),
      subnets: { subnets, onePerAz: true },
      privateDnsEnabled: true,
      open: false,
      securityGroups: [group ?? this.addSecurityGroup()],
    });
  }

  /** A user's aspect can add an endpoint after ours. A VPC takes one with private DNS for each service. */
  private refuseDuplicates(): void {
    const withDns = this.endpointsInVpc().filter(
      ({ privateDnsEnabled, cfnOptions }) => privateDnsEnabled === true && !cfnOptions.condition,
    );
    for (const service of this.props.services) {
      const rivals = withDns.filter((endpoint) => serves(endpoint, service));
      const theirs = rivals.find((endpoint) => !holderOf(endpoint));
      if (!theirs || !rivals.some((endpoint) => holderOf(endpoint) === this.holder)) continue;
      throw new PerimeterError('vpc-endpoint-duplicate', {
        where: this.node.path,
        problem: `${theirs.node.path} came too late to be seen, so the VPC has two ${service} endpoints with private DNS.`,
        fix: 'Create it outside an aspect, or set addVpcEndpoints to false.',
      });
    }
  }

  /** Private DNS sends the whole VPC to an endpoint, so the whole VPC must be let in. */
  private addSecurityGroup(): ec2.SecurityGroup {
    const { vpc } = this.props;
    const group = new ec2.SecurityGroup(this.holder, 'SecurityGroup', {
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

function holderOf({ node }: ec2.CfnVPCEndpoint): IConstruct | undefined {
  return node.scopes.find((scope) => holders.has(scope));
}

function isInVpc({ vpcId, stack }: ec2.CfnVPCEndpoint, vpc: ec2.IVpc): boolean {
  if (Stage.of(stack) !== Stage.of(vpc)) return false;
  // `Ref` and `Fn::GetAtt` are different tokens for the same ID.
  const token = Tokenization.reverse(vpcId, { failConcat: false });
  return vpcId === vpc.vpcId || (Reference.isReference(token) && token.target === vpc.node.defaultChild);
}

function serves(endpoint: ec2.CfnVPCEndpoint, service: string): boolean {
  // The name is a string, or an Fn::Join or Fn::Sub whose last part ends in the service.
  const name = JSON.stringify(Stack.of(endpoint).resolve(endpoint.serviceName)) ?? '';
  return name.includes(`.${service}"`) || name.includes(`.${service}.cn"`);
}
