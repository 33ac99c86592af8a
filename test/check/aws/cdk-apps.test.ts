import { Duration, Fn, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as ecs from 'aws-cdk-lib/aws-ecs';
import * as patterns from 'aws-cdk-lib/aws-ecs-patterns';
import * as olderEks from 'aws-cdk-lib/aws-eks';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as classic from 'aws-cdk-lib/aws-elasticloadbalancing';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import * as targets from 'aws-cdk-lib/aws-elasticloadbalancingv2-targets';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { found } from './findings';
import { ALB, CERTIFICATE, changed, OFFICE } from './templates';
import { checked } from '../../support/check';
import { ENV, featureFlags, newStack, stackWithVpc } from '../../support/stacks';

interface Place {
  stack: Stack;
  vpc: ec2.IVpc;
}

const office = ec2.Peer.ipv4(OFFICE);
const API = ec2.Port.tcp(6443);
const certificates = [elbv2.ListenerCertificate.fromArn(CERTIFICATE)];
const ISOLATED = {
  natGateways: 0,
  subnetConfiguration: [{ name: 'Isolated', subnetType: ec2.SubnetType.PRIVATE_ISOLATED }],
};
const ISOLATED_SUBNETS = { vpcSubnets: [{ subnetType: ec2.SubnetType.PRIVATE_ISOLATED }] };
const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'web' } };
const admin = (stack: Stack) => iam.Role.fromRoleArn(stack, 'Admin', 'arn:aws:iam::123456789012:role/admin');
const layer = (stack: Stack) =>
  lambda.LayerVersion.fromLayerVersionArn(stack, 'Layer', 'arn:aws:lambda:eu-west-1:123456789012:layer:kubectl:1');

function imported(): Place {
  const stack = newStack();
  const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Vpc', {
    vpcId: 'vpc-1',
    vpcCidrBlock: '10.0.0.0/16',
    availabilityZones: ['eu-west-1a', 'eu-west-1b'],
    publicSubnetIds: ['subnet-1', 'subnet-2'],
    privateSubnetIds: ['subnet-3', 'subnet-4'],
  });
  return { stack, vpc };
}

function cluster(
  { stack, vpc }: Place,
  props: Partial<eks.ClusterProps> = {},
  handler: Partial<eks.KubectlProviderOptions> = {},
) {
  const made = new eks.Cluster(stack, 'Cluster', {
    vpc,
    version: eks.KubernetesVersion.V1_33,
    mastersRole: admin(stack),
    endpointAccess: eks.EndpointAccess.PUBLIC_AND_PRIVATE.onlyFrom(OFFICE),
    kubectlProviderOptions: { kubectlLayer: layer(stack), ...handler },
    ...props,
  });
  made.addManifest('Web', NAMESPACE);
  return made;
}

function olderCluster({ stack, vpc }: Place, props: Partial<olderEks.ClusterProps> = {}) {
  return new olderEks.Cluster(stack, 'Cluster', {
    vpc,
    version: olderEks.KubernetesVersion.V1_33,
    mastersRole: admin(stack),
    kubectlLayer: layer(stack),
    endpointAccess: olderEks.EndpointAccess.PUBLIC_AND_PRIVATE.onlyFrom(OFFICE),
    ...props,
  });
}

function isolatedCluster(services: string[]) {
  const place = stackWithVpc(ISOLATED);
  place.vpc.addGatewayEndpoint('S3', { service: ec2.GatewayVpcEndpointAwsService.S3 });
  for (const name of services) {
    place.vpc.addInterfaceEndpoint(name, { service: new ec2.InterfaceVpcEndpointAwsService(name) });
  }
  const privateSubnets = place.vpc.isolatedSubnets;
  const made = cluster(place, { endpointAccess: eks.EndpointAccess.PRIVATE, ...ISOLATED_SUBNETS }, { privateSubnets });
  made.connections.allowFrom(ec2.Peer.ipv4('10.8.0.0/16'), ec2.Port.HTTPS);
  return made;
}

function machines({ stack, vpc }: Place) {
  const machineImage = ec2.MachineImage.genericLinux({ [ENV.region]: 'ami-1' });
  return new autoscaling.AutoScalingGroup(stack, 'Machines', {
    vpc,
    machineImage,
    instanceType: new ec2.InstanceType('m7i.large'),
  });
}

/** An API server's load balancer, with none of the rules that CDK leaves to the user. */
function bareNlb(
  place: Place,
  props: Partial<elbv2.NetworkLoadBalancerProps> = {},
  target: Partial<elbv2.AddNetworkTargetsProps> = {},
) {
  const { stack, vpc } = place;
  const nodes = machines(place);
  const securityGroups = [new ec2.SecurityGroup(stack, 'Group', { vpc })];
  const balancer = new elbv2.NetworkLoadBalancer(stack, 'Lb', { vpc, internetFacing: true, securityGroups, ...props });
  balancer.addListener('Api', { port: 6443 }).addTargets('Nodes', { port: 6443, targets: [nodes], ...target });
  return { balancer, nodes };
}

function nlb(...args: Parameters<typeof bareNlb>) {
  const { balancer, nodes } = bareNlb(...args);
  balancer.connections.allowFrom(args[1]?.internetFacing === false ? nodes : office, API);
  nodes.connections.allowFrom(balancer, API);
  return balancer;
}

function alb(place: Place, listener: Partial<elbv2.BaseApplicationListenerProps> = {}) {
  const balancer = new elbv2.ApplicationLoadBalancer(place.stack, 'Lb', { vpc: place.vpc, internetFacing: true });
  balancer
    .addListener('Web', { port: 443, certificates, open: false, sslPolicy: elbv2.SslPolicy.TLS13_RES, ...listener })
    .addTargets('Nodes', {
      port: 8080,
      targets: [machines(place)],
      healthCheck: { port: '9090', interval: Duration.seconds(10) },
    });
  balancer.connections.allowFrom(office, ec2.Port.HTTPS);
  balancer.connections.allowTo(
    place.stack.node.findChild('Machines') as autoscaling.AutoScalingGroup,
    ec2.Port.tcp(9090),
  );
  return balancer;
}

function classicBalancer(place: Place, listener: Partial<classic.LoadBalancerListener> = {}) {
  const { stack, vpc } = place;
  const balancer = new classic.LoadBalancer(stack, 'Lb', {
    vpc,
    internetFacing: true,
    healthCheck: { port: 6443 },
    targets: [machines(place)],
  });
  balancer.addListener({
    externalPort: 6443,
    externalProtocol: classic.LoadBalancingProtocol.TCP,
    allowConnectionsFrom: [office],
    ...listener,
  });
  return balancer;
}

/** A load balancer in one stack, with its VPC in a second and a rule for it in a third. */
function acrossStacks(source: ec2.IPeer) {
  const { stack, vpc } = stackWithVpc();
  const balancer = nlb({ stack: new Stack(stack.node.root, 'Api', { env: ENV }), vpc });
  const rules = new Stack(stack.node.root, 'Rules', { env: ENV });
  ec2.SecurityGroup.fromSecurityGroupId(
    rules,
    'Group',
    balancer.connections.securityGroups[0].securityGroupId,
  ).addIngressRule(source, API);
  return balancer;
}

const SERVICES = ['ec2', 'ecr.api', 'ecr.dkr', 'eks', 'sts', 'lambda'];

describe('a correct app has no error', () => {
  test.each<[string, string[], () => any]>([
    ['an allowlisted cluster', ['allowlist'], () => cluster(stackWithVpc({}, featureFlags(true)))],
    [
      'a cluster in an imported VPC',
      ['allowlist'],
      () => cluster(imported(), { defaultCapacityType: eks.DefaultCapacityType.NODEGROUP }),
    ],
    ['a cluster without internet egress', ['private'], () => isolatedCluster(SERVICES)],
    [
      'an older cluster with self-managed nodes',
      ['allowlist'],
      () => olderCluster(stackWithVpc(), { defaultCapacityType: olderEks.DefaultCapacityType.EC2 }),
    ],
    ['an NLB with an allowlist', ['allowlist'], () => nlb(stackWithVpc({}, featureFlags(true)))],
    ['an NLB in an imported VPC', ['allowlist'], () => nlb(imported())],
    ['an internal NLB', ['private'], () => nlb(stackWithVpc(), { internetFacing: false }, { preserveClientIp: false })],
    [
      'an NLB without a group, filtered by its targets',
      ['allowlist'],
      () => {
        const place = stackWithVpc();
        const { nodes } = bareNlb(place, { securityGroups: undefined });
        for (const peer of [office, ec2.Peer.ipv4(place.vpc.vpcCidrBlock)]) nodes.connections.allowFrom(peer, API);
        return nodes;
      },
    ],
    [
      'an NLB with an imported group',
      ['unknown'],
      () => {
        const place = stackWithVpc();
        return nlb(place, {
          securityGroups: [ec2.SecurityGroup.fromSecurityGroupId(place.stack, 'Shared', Fn.importValue('shared'))],
        });
      },
    ],
    ['an NLB across stacks', ['allowlist'], () => acrossStacks(ec2.Peer.ipv4('44.10.30.0/24'))],
    ['an ALB with an allowlist', ['allowlist'], () => alb(stackWithVpc())],
    ['a Classic load balancer', ['allowlist'], () => classicBalancer(stackWithVpc())],
    [
      'ECS behind an internal ALB, behind an NLB',
      ['allowlist', 'allowlist'],
      () => {
        const { stack, vpc } = stackWithVpc({ ipProtocol: ec2.IpProtocol.DUAL_STACK });
        const taskImageOptions = { image: ecs.ContainerImage.fromRegistry('web') };
        const { listener } = new patterns.ApplicationLoadBalancedFargateService(stack, 'Web', {
          vpc,
          publicLoadBalancer: false,
          taskImageOptions,
          certificate: acm.Certificate.fromCertificateArn(
            stack,
            'Certificate',
            'arn:aws:acm:eu-west-1:123456789012:certificate/web',
          ),
          sslPolicy: elbv2.SslPolicy.TLS13_RES,
        });
        const securityGroups = [new ec2.SecurityGroup(stack, 'Group', { vpc })];
        const ipAddressType = elbv2.IpAddressType.DUAL_STACK;
        const front = new elbv2.NetworkLoadBalancer(stack, 'Front', {
          vpc,
          internetFacing: true,
          securityGroups,
          ipAddressType,
        });
        front
          .addListener('Web', { port: 443 })
          .addTargets('Alb', { port: 443, targets: [new targets.AlbListenerTarget(listener)] });
        front.connections.allowFrom(office, ec2.Port.HTTPS);
        return front;
      },
    ],
  ])('%s', (_, exposures, build) => {
    const { endpoints, findings } = checked(build());
    expect(endpoints.map(({ exposure }) => exposure)).toEqual(exposures);
    const loud = findings.filter(
      ({ rule, severity }) => severity === 'error' || (severity === 'warning' && rule !== 'missing-security-group'),
    );
    expect(loud.map(({ message }) => message)).toEqual([]);
  });
});

describe('a mistake in plain CDK is found', () => {
  test.each<[string, string, () => any]>([
    [
      'error open-to-internet',
      'PublicAccessCidrs is empty',
      () => cluster(stackWithVpc(), { endpointAccess: eks.EndpointAccess.PUBLIC_AND_PRIVATE.onlyFrom() }),
    ],
    [
      'error open-to-internet',
      'PublicAccessCidrs is not set',
      () => olderCluster(stackWithVpc(), { endpointAccess: undefined }),
    ],
    ['error open-to-internet', 'admits 0.0.0.0/0', () => alb(imported(), { open: undefined })],
    ['error open-to-internet', 'in Rules/', () => acrossStacks(ec2.Peer.anyIpv4())],
    [
      'error open-to-internet',
      'has no security group',
      () => nlb(stackWithVpc(), { securityGroups: undefined }, { preserveClientIp: false }),
    ],
    [
      'error open-to-internet',
      'admits 0.0.0.0/0',
      () => classicBalancer(stackWithVpc(), { allowConnectionsFrom: undefined }),
    ],
    ['error weak-tls', 'TLS 1.0', () => alb(stackWithVpc(), { sslPolicy: elbv2.SslPolicy.RECOMMENDED })],
    ['error admits-nobody', 'port 6443', () => bareNlb(stackWithVpc()).balancer],
    [
      'error target-unreachable',
      'Machines',
      () => {
        const { balancer } = bareNlb(stackWithVpc());
        balancer.connections.allowFrom(office, API);
        return balancer;
      },
    ],
    ['warning self-connection-fails', 'routed to itself', () => nlb(stackWithVpc(), { internetFacing: false })],
    [
      'error no-internet-route',
      'PrivateSubnet1',
      () => nlb(stackWithVpc(), { vpcSubnets: { subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS } }),
    ],
    ['error missing-vpc-endpoint', 'for lambda', () => isolatedCluster(SERVICES.filter((name) => name !== 'lambda'))],
    [
      'error kubectl-locked-out',
      'no inbound rule',
      () => {
        const place = stackWithVpc();
        const made = cluster(place);
        const { securityGroupId } = new ec2.SecurityGroup(place.stack, 'Own', { vpc: place.vpc });
        const handler = made.node.findChild('KubectlProvider').node.findChild('Handler').node
          .defaultChild as lambda.CfnFunction;
        handler.addPropertyOverride('VpcConfig.SecurityGroupIds', [securityGroupId]);
        return made;
      },
    ],
    [
      'error kubectl-locked-out',
      'outside the VPC',
      () => {
        const made = cluster(stackWithVpc(), { endpointAccess: eks.EndpointAccess.PUBLIC });
        (made.node.defaultChild as eks.CfnCluster).addPropertyOverride('ResourcesVpcConfig.PublicAccessCidrs', [
          OFFICE,
        ]);
        return made;
      },
    ],
    ['warning no-administrator', 'the role that deploys it', () => cluster(stackWithVpc(), { mastersRole: undefined })],
    [
      'error no-administrator',
      'no access entry',
      () => cluster(stackWithVpc(), { mastersRole: undefined, bootstrapClusterCreatorAdminPermissions: false }),
    ],
    [
      'error duplicate-access-entry',
      'role/admin',
      () => {
        const made = cluster(stackWithVpc());
        made.grantClusterAdmin('Again', 'arn:aws:iam::123456789012:role/admin');
        return made;
      },
    ],
  ])('%s: %s', (expected, fragment, build) => {
    const [severity, rule] = expected.split(' ');
    expect(found(build(), rule)).toContainEqual(
      expect.objectContaining({ severity, message: expect.stringContaining(fragment) }),
    );
  });
});

test('no policy that CDK knows is taken for a misspelling', () => {
  expect(
    Object.values(elbv2.SslPolicy).flatMap((name) =>
      found(changed(ALB, { 'Listener.SslPolicy': name }), 'invalid-tls-policy'),
    ),
  ).toEqual([]);
});
