import { App, Aspects, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { ISOLATED, newCluster, resourcesOf, warningsOf } from './fixture';
import { OperatorTunnel } from '../../src';
import { expectRefusal } from '../support/refusal';
import { ENV, stackWithVpc } from '../support/stacks';

const SHARED = { shareVpcEndpoints: true };
const SHARED_IDS = ['VpcPerimeterEndpointsssm1F489652', 'VpcPerimeterEndpointsssmmessages9F4696BF'];

const endpointsOf = (stack: Stack) =>
  Object.entries(resourcesOf(stack)).filter(([, { Type }]) => Type === 'AWS::EC2::VPCEndpoint');
const idsOf = (stack: Stack) => endpointsOf(stack).map(([id]) => id);

function addTunnel(stack: Stack, vpc: ec2.IVpc, id: string, props = {}) {
  const cluster = eks.Cluster.fromClusterAttributes(stack, `${id}Cluster`, {
    vpc,
    clusterName: id,
    clusterEndpoint: 'https://api.example.com',
    clusterSecurityGroupId: 'sg-12345678',
  });
  new OperatorTunnel(stack, id, { cluster, operators: [new iam.Group(stack, `${id}Ops`)], ...props });
}

function withTunnels(tunnels: Record<string, object>) {
  const { stack, vpc } = stackWithVpc(ISOLATED);
  for (const [id, props] of Object.entries(tunnels)) addTunnel(stack, vpc, id, props);
  return { stack, vpc };
}

test.each([{ A: SHARED, B: SHARED }, { B: SHARED }])('shared endpoints keep their logical IDs for %j', (tunnels) => {
  const { stack } = withTunnels(tunnels);
  expect(idsOf(stack)).toEqual(SHARED_IDS);
  const [, machine] = Object.entries(resourcesOf(stack)).find(([id]) => id.startsWith('BMachineASG'))!;
  expect(machine.DependsOn).toEqual(expect.arrayContaining(SHARED_IDS));
  expect(warningsOf(stack)).not.toContain('vpc-endpoint');
});

test("shared endpoints stand in the VPC's stack", () => {
  const { stack, vpc } = stackWithVpc(ISOLATED);
  const later = new Stack(App.of(stack), 'Later', { env: ENV });
  addTunnel(later, vpc, 'A', SHARED);
  expect([idsOf(stack), idsOf(later), stack.dependencies]).toEqual([SHARED_IDS, [], []]);
});

test.each([
  { A: {}, B: {} },
  { B: SHARED, A: {} },
])('a tunnel that does not share keeps its endpoints, and the other is warned: %j', (tunnels) => {
  const { stack } = withTunnels(tunnels);
  expect(idsOf(stack)).toEqual(idsOf(withTunnels({ A: {} }).stack));
  expect(warningsOf(stack)).toMatch(/ssm endpoint in Stack\/A\/.*shareVpcEndpoints.*vpc-endpoint-borrowed/);
});

test('two clusters share one S3 gateway, which serves the route tables of both', () => {
  const subnetConfiguration = ['Blue', 'Green'].map((name) => ({ name, subnetType: ec2.SubnetType.PRIVATE_ISOLATED }));
  const { stack, vpc } = stackWithVpc({ subnetConfiguration });
  for (const { name } of subnetConfiguration) {
    const props = { ...SHARED, addVpcEndpoints: true, vpcSubnets: [{ subnetGroupName: name }] };
    newCluster(props, { stack: new Stack(App.of(stack), name, { env: ENV }), vpc });
  }
  const tables = endpointsOf(stack).flatMap(([, { Properties }]) => Properties.RouteTableIds?.length ?? []);
  expect(tables).toEqual([4]);
});

test('sharing without addVpcEndpoints is refused', () => {
  expectRefusal(() => newCluster(SHARED), 'eks-prop-conflict', 'addVpcEndpoints');
});

describe("the user's endpoint", () => {
  const addOwn = (stack: Stack, vpcId: any) =>
    new ec2.CfnVPCEndpoint(stack, 'Own', {
      vpcId,
      serviceName: 'com.amazonaws.eu-west-1.ssm',
      vpcEndpointType: 'Interface',
      privateDnsEnabled: true,
    });

  test.each([
    ['an attribute', (vpc) => vpc.node.defaultChild.attrVpcId],
    ['the construct', (vpc) => vpc],
  ])('takes the place of ours when it names the VPC by %s', (_, idOf) => {
    const { stack, vpc } = withTunnels({ A: {} });
    addOwn(stack, idOf(vpc));
    expect(idsOf(stack)).toEqual([expect.stringMatching(/^AVpcEndpointsssmmessages/), 'Own']);
  });

  test('is refused beside ours when an aspect adds it late', () => {
    const { stack, vpc } = withTunnels({ A: {} });
    const late = new Stack(App.of(stack), 'Late', { env: ENV });
    Aspects.of(late).add({ visit: (node) => void (node === late && addOwn(late, vpc.vpcId)) });
    expectRefusal(() => resourcesOf(stack), 'vpc-endpoint-duplicate', 'Late/Own');
  });
});
