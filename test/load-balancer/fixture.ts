import { App, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Access } from '../../src/access/access';
import { Allowlist } from '../../src/access/allowlist';
import { ApiListener } from '../../src/load-balancer/api-listener';
import { ClassicApiLoadBalancer } from '../../src/load-balancer/classic-api-load-balancer';
import { SecureApiLoadBalancer } from '../../src/load-balancer/secure-api-load-balancer';
import { newStack, stackWithVpc } from '../support/stacks';

export const NLB = 'AWS::ElasticLoadBalancingV2::LoadBalancer';
export const CLASSIC = 'AWS::ElasticLoadBalancing::LoadBalancer';
export const LISTENER = 'AWS::ElasticLoadBalancingV2::Listener';
export const TARGET_GROUP = 'AWS::ElasticLoadBalancingV2::TargetGroup';
export const CERTIFICATE_ARN = 'arn:aws:acm:eu-west-1:123456789012:certificate/one';
export const OFFICE = Access.internetFrom(Allowlist.of('44.10.20.0/24'));

// CDK prints each warning at synthesis. Tests read them from the assembly.
jest.spyOn(console, 'error').mockImplementation();

/** Addresses that cannot be merged. */
export function scattered(count: number) {
  return Array.from({ length: count }, (_, index) => `44.${index >> 6}.${(index % 64) * 4}.1/32`);
}

export function autoScalingGroup(scope, vpc, securityGroup: any = new ec2.SecurityGroup(scope, 'Nodes', { vpc })) {
  const launchTemplate = new ec2.LaunchTemplate(scope, 'Machine', {
    instanceType: new ec2.InstanceType('m7i.large'),
    machineImage: ec2.MachineImage.genericLinux({ 'eu-west-1': 'ami-12345678' }),
    securityGroup: securityGroup ?? undefined,
  });
  return new autoscaling.AutoScalingGroup(scope, 'ControlPlane', { vpc, launchTemplate });
}

/**
 * A stack, and factories for the constructs that tests put in it.
 * Its VPC is imported, which is far quicker, unless `vpcProps` are given.
 */
export function testStack(vpcProps?: ec2.VpcProps, context = {}) {
  const { stack, vpc } = vpcProps ? stackWithVpc(vpcProps, context) : withImportedVpc(newStack(context));
  const certificate = acm.Certificate.fromCertificateArn(stack, 'Certificate', CERTIFICATE_ARN);
  return {
    stack,
    vpc,
    certificate,
    group: (id) => new ec2.SecurityGroup(stack, id, { vpc }),
    bothListeners: (options = {}) => [ApiListener.passthrough(), ApiListener.tls({ certificate, ...options })],
    nlb: (props = {}, scope = stack) =>
      new SecureApiLoadBalancer(scope, 'Api', { vpc, access: Access.vpcOnly(), ...props }),
    classic: (props = {}, scope = stack) =>
      new ClassicApiLoadBalancer(scope, 'Api', { vpc, access: Access.vpcOnly(), ...props }),
  };
}

function withImportedVpc(stack: Stack) {
  const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Vpc', {
    vpcId: 'vpc-12345678',
    vpcCidrBlock: '10.0.0.0/16',
    availabilityZones: ['eu-west-1a', 'eu-west-1b'],
    publicSubnetIds: ['subnet-public-a', 'subnet-public-b'],
    privateSubnetIds: ['subnet-private-a', 'subnet-private-b'],
    publicSubnetRouteTableIds: ['rtb-public', 'rtb-public'],
    privateSubnetRouteTableIds: ['rtb-private', 'rtb-private'],
    privateSubnetIpv4CidrBlocks: ['10.0.1.0/24', '10.0.2.0/24'],
  });
  return { stack, vpc };
}

/** The synthesized stack of a construct. */
export function synthesized(construct) {
  const stack = Stack.of(construct);
  const { template, messages } = (stack.node.root as App).synth().getStackArtifact(stack.artifactId);
  const resources: Record<string, any> = template.Resources ?? {};
  const all = (type) =>
    Object.values(resources)
      .filter(({ Type }) => Type === type)
      .map(({ Properties }) => Properties);
  const [balancer] = [...all(NLB), ...all(CLASSIC)];
  const rulesOf = (id) => {
    const inline = resources[id]?.Properties.SecurityGroupIngress ?? [];
    const separate = all('AWS::EC2::SecurityGroupIngress').filter(({ GroupId }) => GroupId['Fn::GetAtt']?.[0] === id);
    return [...inline, ...separate].map((rule) => {
      const source = rule.CidrIp ?? rule.CidrIpv6 ?? rule.SourcePrefixListId ?? rule.SourceSecurityGroupId;
      return `${nameOf(source)} ${rule.FromPort}`;
    });
  };
  const groups: Record<string, string[]> = Object.fromEntries(
    (balancer?.SecurityGroups ?? []).map(nameOf).map((id) => [id, rulesOf(id)]),
  );
  return {
    resources,
    all,
    balancer,
    rulesOf,
    /** "SOURCE PORT" for the rules of each group of the load balancer. */
    groups,
    admitted: Object.values(groups).flat().sort(),
    warnings: messages.flatMap(({ entry }) => /ack: cdk-kube-perimeter:([\w-]+)/.exec(String(entry.data))?.[1] ?? []),
  };
}

/** A template value as text, with a logical ID in place of each reference. */
function nameOf(value): string {
  if (typeof value === 'string') return value;
  if (value['Fn::Join']) return value['Fn::Join'][1].map(nameOf).join('');
  return value.Ref ?? value['Fn::GetAtt']?.[0] ?? JSON.stringify(value);
}

export function attributes(list) {
  return Object.fromEntries(list.map(({ Key, Value }) => [Key, Value]));
}
