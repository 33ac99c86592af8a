import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Access, Allowlist, Perimeter, SecureApiLoadBalancer } from '../../src';
import { newCluster, propertiesOf, resourcesOf } from '../eks/fixture';
import { testStack } from '../load-balancer/fixture';
import { expectRefusal } from '../support/refusal';
import { ENV, stackWithVpc } from '../support/stacks';

describe('allowApiAccessFrom', () => {
  function withPeer(env, options = {}) {
    const { stack, cluster } = newCluster({}, testStack());
    const tools = new Stack(stack.node.root, 'Tools', { env: { ...ENV, ...env } });
    cluster.allowApiAccessFrom(ec2.SecurityGroup.fromSecurityGroupId(tools, 'Runners', 'sg-12345678', options));
    return { stack, tools };
  }

  test("keeps the rule for another account's group with the cluster, and names the owner", () => {
    const { stack, tools } = withPeer({ account: '210987654321' });
    const rules = propertiesOf(resourcesOf(stack), 'AWS::EC2::SecurityGroup').flatMap(
      (group) => group.SecurityGroupIngress,
    );
    expect(rules).toContainEqual(
      expect.objectContaining({ SourceSecurityGroupId: 'sg-12345678', SourceSecurityGroupOwnerId: '210987654321' }),
    );
    expect(resourcesOf(tools)).toBeUndefined();
  });

  test('refuses a group of another Region, and one whose outbound rule it cannot write', () => {
    expectRefusal(() => withPeer({ region: 'us-east-1' }), 'unsupported-peer', 'Tools/Runners is in us-east-1');
    expectRefusal(
      () => withPeer({ account: '210987654321' }, { allowAllOutbound: false }),
      'unsupported-peer',
      "securityGroupId(id, '210987654321')",
    );
  });
});

describe('a group of another VPC', () => {
  const { stack, vpc } = stackWithVpc({ maxAzs: 1 });
  const access = Access.privateFromRanges(Allowlist.of('10.0.0.0/8'));
  const api = new SecureApiLoadBalancer(stack, 'Api', { vpc, access });

  function groupIn(id: string, range: string, { there = false, back = false } = {}) {
    const subnetConfiguration = [{ name: 'Inner', subnetType: ec2.SubnetType.PRIVATE_ISOLATED }];
    const other = new ec2.Vpc(stack, id, { ipAddresses: ec2.IpAddresses.cidr(range), maxAzs: 1, subnetConfiguration });
    const route = (name, { routeTable: { routeTableId } }: ec2.ISubnet, destinationCidrBlock) =>
      new ec2.CfnRoute(other, name, { routeTableId, destinationCidrBlock, transitGatewayId: 'tgw-12345678' });
    if (there) route('There', other.isolatedSubnets[0], '10.0.0.0/8');
    if (back) route('Back', vpc.privateSubnets[0], range);
    return new ec2.SecurityGroup(other, 'Runners', { vpc: other });
  }
  const joined = groupIn('Joined', '10.1.0.0/16', { there: true, back: true });
  const apart = {
    'no routes': groupIn('Apart', '10.2.0.0/16'),
    'no route back': groupIn('There', '10.3.0.0/16', { there: true }),
    'no route there': groupIn('Back', '10.4.0.0/16', { back: true }),
    'the same range': groupIn('Twin', '10.0.0.0/16', { there: true }),
  };

  test('is reachable with routes both ways', () => {
    expect(() => Perimeter.fromStack(stack).assertReachable(api, { securityGroup: joined })).not.toThrow();
  });

  test.each(Object.entries(apart))('with %s is neither reachable nor surely blocked', (_, securityGroup) => {
    for (const assertion of ['assertReachable', 'assertBlocked'] as const) {
      expectRefusal(
        () => Perimeter.fromStack(stack)[assertion](api, { securityGroup }),
        'assertion-failed',
        'no routes in the input join Stack/Vpc',
      );
    }
  });

  test('is reachable for one who vouches for routes that others add', () => {
    const options = { securityGroup: apart['no routes'], assumeOpenSubnets: true };
    expect(() => Perimeter.fromStack(stack).assertReachable(api, options)).not.toThrow();
  });
});
