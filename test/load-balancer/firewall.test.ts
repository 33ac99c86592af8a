import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { OFFICE, synthesized, testStack } from './fixture';
import { checked } from '../support/check';

const { PUBLIC, PRIVATE_ISOLATED, PRIVATE_WITH_EGRESS } = ec2.SubnetType;
const FIREWALL = { vpcEndpointId: 'vpce-0123456789abcdef0' };
const APPLIANCE = { networkInterfaceId: 'eni-0123456789abcdef0' };

/** The routes come after the load balancer, as they may in an app. */
function inspected(kind: 'nlb' | 'classic', subnetType: ec2.SubnetType, routes: { out?: object; in?: object }) {
  const given = testStack({
    maxAzs: 1,
    natGateways: 0,
    subnetConfiguration: [
      { name: 'Edge', subnetType: PUBLIC },
      { name: 'Front', subnetType },
    ],
  });
  const { stack } = given;
  const vpc = given.vpc as ec2.Vpc;
  const api = given[kind]({ access: OFFICE, vpcSubnets: { subnetGroupName: 'Front' } });
  const [{ routeTable, ipv4CidrBlock }] = vpc.selectSubnets({ subnetGroupName: 'Front' }).subnets;
  if (routes.out) {
    const { routeTableId } = routeTable;
    new ec2.CfnRoute(stack, 'Out', { routeTableId, destinationCidrBlock: '0.0.0.0/0', ...routes.out });
  }
  if (routes.in) {
    const routeTableId = new ec2.CfnRouteTable(stack, 'Gateway', { vpcId: vpc.vpcId }).ref;
    new ec2.CfnGatewayRouteTableAssociation(stack, 'OfGateway', { gatewayId: vpc.internetGatewayId!, routeTableId });
    new ec2.CfnRoute(stack, 'In', { routeTableId, destinationCidrBlock: ipv4CidrBlock, ...routes.in });
  }
  return api;
}

test.each([
  ['nlb', PRIVATE_ISOLATED, FIREWALL],
  ['nlb', PRIVATE_WITH_EGRESS, APPLIANCE],
  ['classic', PRIVATE_ISOLATED, FIREWALL],
] as const)('an internet-facing %s may stand in %s subnets behind %j', (kind, type, hop) => {
  const api = inspected(kind, type, { out: hop, in: hop });
  const balancer = Object.values(synthesized(api).resources).find(({ Type }) => Type.endsWith('::LoadBalancer'));
  expect(balancer.DependsOn).toContainEqual(expect.stringMatching(/^VpcVPCGW/));
  expect(checked(api).endpoints).toMatchObject([{ exposure: 'allowlist' }]);
});

test.each([
  ['no routes', {}],
  ['no way back', { in: FIREWALL }],
  ['no route table on the gateway', { out: FIREWALL }],
  ['a transit gateway', { out: { transitGatewayId: 'tgw-0123456789abcdef0' }, in: FIREWALL }],
])('with %s, the synthesis stops', (_, routes) => {
  expect(() => synthesized(inspected('nlb', PRIVATE_ISOLATED, routes))).toThrow(/no-internet-route/);
});

test('an imported isolated subnet gets a warning', () => {
  const { stack, nlb } = testStack();
  const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Shared', {
    vpcId: 'vpc-87654321',
    availabilityZones: ['eu-west-1a'],
    isolatedSubnetIds: ['subnet-front'],
    isolatedSubnetRouteTableIds: ['rtb-front'],
  });
  const api = nlb({ vpc, access: OFFICE, vpcSubnets: { subnetType: PRIVATE_ISOLATED } });
  expect(synthesized(api).warnings).toContain('subnet-routes-unknown');
});

test("the gateway of a VPC from outside the input may route to a template's firewall", () => {
  const resource = (type: string, Properties: object) => ({ Type: `AWS::${type}`, Properties });
  const VpcId = 'vpc-12345678';
  const RouteTableId = { Ref: 'Table' };
  const { endpoints, findings } = checked({
    Resources: {
      Front: resource('EC2::Subnet', { VpcId, CidrBlock: '10.0.0.0/24' }),
      Table: resource('EC2::RouteTable', { VpcId }),
      Link: resource('EC2::SubnetRouteTableAssociation', { SubnetId: { Ref: 'Front' }, RouteTableId }),
      Out: resource('EC2::Route', { RouteTableId, DestinationCidrBlock: '0.0.0.0/0', VpcEndpointId: 'vpce-1' }),
      Lb: resource('ElasticLoadBalancingV2::LoadBalancer', { Type: 'network', Subnets: [{ Ref: 'Front' }] }),
      Listener: resource('ElasticLoadBalancingV2::Listener', {
        LoadBalancerArn: { Ref: 'Lb' },
        Port: 443,
        Protocol: 'TCP',
      }),
    },
  });
  expect(endpoints).toMatchObject([{ exposure: 'internet' }]);
  expect(findings.map(({ rule }) => rule)).not.toContain('no-internet-route');
});
