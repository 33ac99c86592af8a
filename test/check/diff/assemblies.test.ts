import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  App,
  Aws,
  aws_ec2 as ec2,
  aws_elasticloadbalancingv2 as elbv2,
  aws_iam as iam,
  NestedStack,
  Stack,
} from 'aws-cdk-lib';
import { diffOf, diffPaths, fileOf, OFFICE } from './fixture';
import { Access, Authorizer, KubeadmCluster, KubeadmConfig, WebhookFailurePolicy } from '../../../src';
import { scratchFolder } from '../../support/scratch';

interface Shape {
  source?: string;
  stackName?: string;
  isSplit?: boolean;
  isNested?: boolean;
  more?: (app: App, network: Stack, vpc: ec2.Vpc) => unknown;
}

const env = { account: '111122223333', region: 'eu-west-1' };

function balancer(scope: Stack, vpc: ec2.Vpc, source: string) {
  const securityGroup = new ec2.SecurityGroup(scope, 'Clients', { vpc });
  for (const peer of [
    ec2.Peer.ipv4(source),
    ec2.Peer.ipv4(vpc.vpcCidrBlock),
    new ec2.SecurityGroup(scope, 'Runners', { vpc }),
  ]) {
    securityGroup.addIngressRule(peer, ec2.Port.tcp(80));
  }
  new elbv2.ApplicationLoadBalancer(scope, 'Api', {
    vpc,
    securityGroup,
    internetFacing: true,
    loadBalancerName: `${Aws.STACK_NAME}-${Aws.REGION}`,
  }).addListener('Web', { port: 80, open: false, defaultAction: elbv2.ListenerAction.fixedResponse(200) });
}

function synth({ source = OFFICE, stackName, isSplit, isNested, more }: Shape = {}) {
  const app = new App({
    outdir: scratchFolder(),
    context: { [`availability-zones:account=${env.account}:region=${env.region}`]: ['eu-west-1a', 'eu-west-1b'] },
  });
  const main = new Stack(app, 'Main', { env, stackName });
  const network = isSplit ? new Stack(app, 'Network', { env }) : main;
  const vpc = new ec2.Vpc(network, 'Vpc', { natGateways: 0 });
  balancer(isNested ? new NestedStack(main, 'Inner') : main, vpc, source);
  more?.(app, network, vpc);
  return app.synth().directory;
}

/** As `aws cloudformation get-template` prints it, with no construct paths. */
function saved(assembly: string, stack = 'Main') {
  return {
    TemplateBody: JSON.parse(readFileSync(join(assembly, `${stack}.template.json`), 'utf8')),
    StagesAvailable: ['Original', 'Processed'],
  };
}

test.each([{}, { isSplit: true }, { isNested: true }])(
  'a saved template is the same as its cdk.out, either way round: %j',
  async (shape) => {
    const assembly = synth(shape);
    const file = fileOf('deployed', saved(assembly));
    for (const { verdict, endpoints, notes } of [await diffPaths(file, assembly), await diffPaths(assembly, file)]) {
      expect([verdict, endpoints.length]).toEqual(['unchanged', 1]);
      expect(notes).toEqual(
        'isSplit' in shape ? [expect.stringContaining('Only one side has the stack "Network"')] : [],
      );
    }
  },
);

test('a widening shows under its construct path, whatever OLD is', async () => {
  const [old, now] = [synth({ isSplit: true }), synth({ isSplit: true, source: '44.10.20.0/23' })];
  const folder = scratchFolder({
    '1.json': JSON.stringify(saved(old)),
    '2.json': JSON.stringify(saved(old, 'Network')),
  });
  for (const path of [old, folder, fileOf('deployed', saved(old))]) {
    expect((await diffPaths(path, now)).changes).toMatchObject([
      { resource: 'Main/Api', port: 80, message: 'Gains 44.10.21.0/24 (256 addresses), as part of 44.10.20.0/23.' },
    ]);
  }
});

test('a stack that OLD lacks is new', async () => {
  const now = synth({ more: (app, _, vpc) => balancer(new Stack(app, 'Extra', { env }), vpc, OFFICE) });
  expect((await diffPaths(fileOf('deployed', saved(synth())), now)).changes).toMatchObject([
    { kind: 'wider', resource: 'Extra/Api' },
  ]);
});

test('a stack with rules that only one side has is not passed', async () => {
  const assembly = synth({
    isSplit: true,
    more: (_, network, vpc) => new ec2.SecurityGroup(network, 'Shared', { vpc }),
  });
  expect((await diffPaths(fileOf('deployed', saved(assembly)), assembly)).changes).toMatchObject([
    { kind: 'unknown', resource: 'Network' },
  ]);
});

test('another stack name makes another stack', async () => {
  expect((await diffPaths(synth(), synth({ stackName: 'Renamed' }))).text).toContain(
    'is replaced, since it moves to another stack',
  );
});

describe('a KubeadmCluster, whose files are an asset,', () => {
  const cluster = (...authorization: Authorizer[]) => configured({ authorization });
  const configured = (props: object) => {
    const app = new App({ outdir: scratchFolder() });
    const stack = new Stack(app, 'Main');
    new KubeadmCluster(stack, 'Cluster', {
      vpc: new ec2.Vpc(stack, 'Vpc'),
      access: Access.vpcOnly(),
      config: new KubeadmConfig({ kubernetesVersion: '1.34.3', ...props }),
      administrators: [iam.Role.fromRoleName(stack, 'Admin', 'Admin')],
    });
    return app.synth().directory;
  };

  test('has its authorizers compared', async () => {
    const result = await diffPaths(
      fileOf('deployed', saved(cluster(Authorizer.node(), Authorizer.rbac()))),
      cluster(Authorizer.rbac(), Authorizer.node()),
    );
    expect(result.changes).toMatchObject([
      { kind: 'authorizers', message: expect.stringContaining('was Node, RBAC, and becomes RBAC, Node') },
    ]);
  });

  test('has the rest of its configuration compared, without its values', async () => {
    const flags = (values: object) => ({ extraArgs: Object.entries(values).map(([name, value]) => ({ name, value })) });
    const old = configured({ apiServer: flags({ 'enable-admission-plugins': 'NodeRestriction', v: '2' }) });
    const now = configured({
      kubernetesVersion: '1.34.4',
      apiServer: flags({ 'enable-admission-plugins': 'NodeRestriction,AlwaysPullImages', v: '4' }),
      kubelet: { maxPods: 50 },
      additionalAnonymousPaths: ['/version'],
    });
    const { kinds, text } = await diffPaths(old, now);
    expect(kinds).toEqual(['setting']);
    expect(text.split('\n')).toEqual([
      'ClusterConfiguration.apiServer.extraArgs.enable-admission-plugins changes.',
      expect.stringMatching(/authentication\S+ changes/),
    ]);

    const released = JSON.stringify(saved(old), (key, value) => (key === 'digests' ? undefined : value));
    expect((await diffPaths(fileOf('deployed', JSON.parse(released)), old)).changes).toEqual([]);
  });

  test('has a new administrator shown', async () => {
    const template = saved(cluster(Authorizer.node(), Authorizer.rbac()));
    const other = JSON.parse(JSON.stringify(template).replaceAll(':role/Admin', ':role/Guest'));
    const { kinds, text } = await diffOf(template, other);
    expect([kinds, text]).toEqual([
      ['wider', 'narrower'],
      expect.stringMatching(/now makes \S+Guest an administrator/),
    ]);
  });

  test('has a change to who skips a webhook shown, and not a new order of the same exemptions', async () => {
    const withWebhook = (options: object) =>
      cluster(
        Authorizer.node(),
        Authorizer.webhook({
          name: 'pam',
          url: 'https://pam.example.com',
          failurePolicy: WebhookFailurePolicy.DENY,
          exemptUsers: ['ci', 'backup'],
          ...options,
        }),
        Authorizer.rbac(),
      );
    const before = withWebhook({});
    const changes = async (options: object) => (await diffPaths(before, withWebhook(options))).changes;
    const CHANGED = [
      { kind: 'authorizers', message: expect.stringContaining('The match conditions of Webhook pam (Deny) change') },
    ];
    expect(await changes({ exemptGroups: ['admins'] })).toMatchObject(CHANGED);
    expect(await changes({ matchConditions: ['has(request.resourceAttributes)'] })).toMatchObject(CHANGED);
    expect(await changes({ exemptUsers: ['backup', 'ci'] })).toEqual([]);
  });
});
