import { App, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { diffOf, diffPaths, nlb } from './fixture';
import { OperatorTunnel } from '../../../src';
import { ISOLATED } from '../../eks/fixture';
import { ENV, stackWithVpc } from '../../support/stacks';

interface Shape {
  /** By path, such as `Stack/Tunnel`. */
  tunnels: string[];
  props?: object;
  more?: (vpc: ec2.Vpc) => unknown;
}

function synth({ tunnels, props, more }: Shape) {
  const { stack, vpc } = stackWithVpc({ ...ISOLATED, maxAzs: 1 });
  const app = App.of(stack)!;
  const cluster = new eks.Cluster(stack, 'Cluster', {
    vpc,
    version: eks.KubernetesVersion.V1_35,
    vpcSubnets: [{ subnets: vpc.isolatedSubnets }],
    endpointAccess: eks.EndpointAccess.PRIVATE,
  });
  for (const [stackId, id] of tunnels.map((path) => path.split('/'))) {
    const scope = stackId === 'Stack' ? stack : new Stack(app, stackId, { env: ENV });
    const operators = [iam.Role.fromRoleName(scope, `${id}Ops`, 'Ops')];
    new OperatorTunnel(scope, id, { cluster, operators, ...props });
  }
  more?.(vpc);
  return app.synth().directory;
}

/** The changes to VPC endpoints and policies, as text. */
async function changes(before: Shape, after: Shape) {
  const report = await diffPaths(synth(before), synth(after));
  return report.changes
    .filter(({ message }) => / endpoint (is deleted|cannot be created)|inline policy/.test(message))
    .map(({ kind, message, fix }) => `${kind}: ${message} ${fix}`);
}

describe('VPC endpoints', () => {
  const ONE = { tunnels: ['Stack/A'] };
  const addOwn = (vpc: ec2.Vpc) => vpc.addInterfaceEndpoint('Own', { service: ec2.InterfaceVpcEndpointAwsService.SSM });

  test("the user's takes the place of ours only under its logical ID", async () => {
    const [change, ...others] = await changes(ONE, { ...ONE, more: addOwn });
    expect([change, others]).toEqual([expect.stringMatching(/^update-fails: This ssm endpoint/), []]);

    const [, logicalId] = /logical ID (\w+)/.exec(change)!;
    const more = (vpc: ec2.Vpc) => (addOwn(vpc).node.defaultChild as ec2.CfnVPCEndpoint).overrideLogicalId(logicalId);
    expect(await changes(ONE, { ...ONE, more })).toEqual([]);
  });

  test('they move when their owner is removed, unless they are shared', async () => {
    const [both, second] = [{ tunnels: ['Stack/A', 'Stack/B'] }, { tunnels: ['Stack/B'] }];
    const moved = expect.stringMatching(/^update-fails: .*shareVpcEndpoints/);
    expect(await changes(both, second)).toEqual([moved, moved]);

    const props = { shareVpcEndpoints: true };
    expect(await changes({ ...both, props }, { ...second, props })).toEqual([]);
  });

  test('others in the VPC lose them with their owner', async () => {
    const lost = expect.stringMatching(/^unknown: The ssm\w* endpoint is deleted/);
    expect(await changes(ONE, { tunnels: [] })).toEqual([lost, lost]);
  });

  test.each([
    ['rtb-1', ['update-fails']],
    ['rtb-2', []],
  ])('a gateway under a new logical ID, for the route table %s', async (table, expected) => {
    const gateway = (id: string, tableId: string) =>
      nlb((_, { Resources }) => {
        const Properties = { VpcId: 'vpc-1', ServiceName: 'com.amazonaws.eu-west-1.s3', RouteTableIds: [tableId] };
        Resources[id] = { Type: 'AWS::EC2::VPCEndpoint', Properties };
      });
    const { kinds } = await diffOf(gateway('Old', 'rtb-1'), gateway('New', table));
    expect(kinds.filter((kind) => kind === 'update-fails')).toEqual(expected);
  });
});

describe("a second stack's tunnel for the same operator", () => {
  const shapes = (props = {}) => [['Dev/Tunnel'], ['Dev/Tunnel', 'Prod/Tunnel']].map((tunnels) => ({ tunnels, props }));

  test("overwrites the first one's policy", async () => {
    const [one, two] = shapes();
    expect(await changes(one, two)).toEqual([
      expect.stringMatching(/^outage: It overwrites Dev\/Tunnel\/OperatorPolicy.*uniquePolicyName/),
    ]);
    expect(await changes(two, two)).toEqual([]);
  });

  test('does not with uniquePolicyName', async () => {
    const [one, two] = shapes({ uniquePolicyName: true });
    expect(await changes(one, two)).toEqual([]);
  });
});
