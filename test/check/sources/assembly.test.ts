import { App, CfnOutput, CfnParameter, CfnResource, NestedStack, Stack, Stage } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { Reference, Unknown } from '../../../src/check/model/data';
import { checked, contentsIn, contentsOf, reasonFor } from '../../support/check';
import { scratchFolder } from '../../support/scratch';
import { ENV, newStack, stackWithVpc } from '../../support/stacks';

const newApp = (context = {}) => new App({ outdir: scratchFolder(), context });
const probe = (scope: Construct, id: string, properties = {}) =>
  new CfnResource(scope, id, { type: 'Custom::Probe', properties });
const probes = (app: Construct) =>
  new Map(
    contentsOf(app)
      .resources.filter(({ type }) => type === 'Custom::Probe')
      .map((each) => [each.id, each as any]),
  );
const nameOf = (value: any) => (value instanceof Reference ? `${value.subject.id} ${value.attribute ?? 'Ref'}` : value);

test('stages and nested stacks are read, and equal logical IDs keep their own paths', () => {
  const app = newApp();
  const stack = new Stack(new Stage(new Stage(app, 'Outer'), 'Inner'), 'Stack', { env: ENV, stackName: 'named' });
  const top = probe(stack, 'Same', { Where: [stack.region, { Ref: 'AWS::StackName' }] });
  const first = new NestedStack(stack, 'First');
  const deep = probe(new NestedStack(first, 'Deep'), 'Same', { Top: top.ref });
  probe(first, 'Same');
  probe(new NestedStack(stack, 'Second'), 'Same', { Deep: deep.getAtt('Arn') });

  const found = probes(app);
  const at = (path: string) => found.get(`Outer/Inner/Stack/${path}`);
  expect([...found.keys()].sort()).toEqual(
    ['First/Deep/Same', 'First/Same', 'Same', 'Second/Same'].map((path) => `Outer/Inner/Stack/${path}`),
  );
  expect(at('Same').properties.Where).toEqual(['eu-west-1', 'named']);
  expect(nameOf(at('First/Deep/Same').properties.Top)).toBe('Outer/Inner/Stack/Same Ref');
  expect(nameOf(at('Second/Same').properties.Deep)).toBe('Outer/Inner/Stack/First/Deep/Same Arn');
});

test.each([
  ['strong', ENV.region, 'Fn::ImportValue'],
  ['weak', ENV.region, 'Fn::GetStackOutput'],
  ['strong', 'us-east-1', 'ExportsReader'],
  ['weak', 'us-east-1', 'Fn::GetStackOutput'],
])('a %s reference from %s is followed through %s', (strength, region, mechanism) => {
  const app = newApp({ '@aws-cdk/core:defaultCrossStackReferences': strength });
  const source = probe(new Stack(app, 'Producer', { env: ENV, crossRegionReferences: true }), 'Source');
  probe(new Stack(app, 'Consumer', { env: { ...ENV, region }, crossRegionReferences: true }), 'User', {
    Value: source.getAtt('Id'),
  });
  expect(nameOf(probes(app).get('Consumer/User').properties.Value)).toBe('Producer/Source Id');
  expect(JSON.stringify(app.synth().getStackByName('Consumer').template)).toContain(mechanism);
});

test('an export is seen only in its own region', () => {
  const app = newApp();
  for (const region of ['eu-west-1', 'us-east-1']) {
    const stack = new Stack(app, region, { env: { region } });
    new CfnOutput(stack, 'Out', { value: region, exportName: 'shared' });
    probe(stack, 'User', { Value: { 'Fn::ImportValue': 'shared' } });
  }
  probe(new Stack(app, 'Anywhere'), 'User', { Value: { 'Fn::ImportValue': 'shared' } });
  expect([...probes(app).values()].map(({ properties }) => properties.Value)).toEqual([
    'eu-west-1',
    'us-east-1',
    expect.any(Unknown),
  ]);
});

test('a parameter can be given to one stack', () => {
  const app = newApp();
  for (const name of ['A', 'B']) {
    const stack = new Stack(app, name);
    probe(stack, 'User', { Value: new CfnParameter(stack, 'P').valueAsString });
  }
  expect(contentsOf(app, { P: 'all', 'B:P': 'one' }).resources.map(({ properties }) => properties.Value)).toEqual([
    'all',
    'one',
  ]);
});

test('the placeholder is unknown while a lookup is pending, and only then', () => {
  const [pending, typed] = [newStack(), newStack()];
  probe(pending, 'User', { Value: ec2.Vpc.fromLookup(pending, 'Vpc', { isDefault: true }).vpcCidrBlock });
  probe(typed, 'User', { Value: '1.2.3.4/5' });
  expect([pending, typed].map((stack) => probes(stack).get('Stack/User').properties.Value)).toEqual([
    expect.any(Unknown),
    '1.2.3.4/5',
  ]);
});

test('a cluster of the older aws-eks, and the manifests that it embeds', () => {
  const { stack, vpc } = stackWithVpc();
  const layer = lambda.LayerVersion.fromLayerVersionArn(
    stack,
    'Layer',
    'arn:aws:lambda:eu-west-1:123456789012:layer:tools:1',
  );
  const cluster = new eks.Cluster(stack, 'Cluster', {
    vpc,
    version: eks.KubernetesVersion.V1_32,
    kubectlLayer: layer,
    awscliLayer: layer,
    defaultCapacity: 0,
    endpointAccess: eks.EndpointAccess.PUBLIC_AND_PRIVATE.onlyFrom('44.10.20.0/24'),
  });
  const data = {
    range: vpc.vpcCidrBlock,
    text: `"${vpc.vpcId}\\"`,
    port: new CfnParameter(stack, 'Port', { type: 'Number' }).valueAsNumber,
  };
  cluster.addManifest('Settings', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data });

  const { reading, endpoints } = checked(stack);
  expect(endpoints.map(({ subject, kind, exposure }) => [subject.id, kind, exposure])).toEqual([
    ['Stack/Cluster', 'eks', 'allowlist'],
  ]);
  const { id, body, appliedBy }: any = contentsIn(reading).manifests.find((manifest) =>
    manifest.id.endsWith('/settings'),
  );
  expect([id, appliedBy.id]).toEqual([
    'Stack/Cluster/manifest-Settings/ConfigMap/settings',
    'Stack/Cluster/manifest-Settings',
  ]);
  expect(nameOf(body.data.range)).toBe('Stack/Vpc CidrBlock');
  expect(body.data.text.parts.map(nameOf)).toEqual(['"', 'Stack/Vpc Ref', '\\"']);
  expect(reasonFor(body.data.port)).toBe('parameter "Port" has no default');
});
