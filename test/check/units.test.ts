import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { accessEntry, changed, EKS, from, NLB, OFFICE, ref, resource, VPC_CONFIG } from './aws/templates';
import { binding, ingress, service } from './kubernetes/manifests';
import { check } from '../../src/check';
import { readPaths } from '../../src/check/sources';
import { scratchFolder } from '../support/scratch';

const folderOf = (files: Record<string, unknown>) =>
  scratchFolder(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [
        name,
        typeof content === 'string' ? content : JSON.stringify(content),
      ]),
    ),
  );

function verdictOn(...paths: string[]) {
  const { endpoints, findings, problems } = check(readPaths(paths));
  expect(problems).toEqual([]);
  return {
    exposures: endpoints.map(({ exposure }) => exposure),
    errors: findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule),
    rules: findings.map(({ rule }) => rule),
    ids: endpoints.map(({ subject }) => subject.id),
  };
}

describe('two cloud assemblies with one stack name', () => {
  function synthesize(outdir: string, source: string) {
    const stack = new Stack(new App({ outdir }), 'Edge');
    const vpc = new ec2.Vpc(stack, 'Vpc', { natGateways: 0 });
    const balancer = new elbv2.ApplicationLoadBalancer(stack, 'Balancer', { vpc, internetFacing: true });
    balancer.addListener('Http', { port: 80, open: false, defaultAction: elbv2.ListenerAction.fixedResponse(200) });
    balancer.connections.allowFrom(ec2.Peer.ipv4(source), ec2.Port.tcp(80));
    return App.of(stack)!.synth().directory;
  }
  const root = scratchFolder();
  const dev = synthesize(join(root, 'dev'), OFFICE);
  const prod = synthesize(join(root, 'prod'), '0.0.0.0/0');

  test.each([
    ['in one folder', [root], ['allowlist', 'internet']],
    ['named', [dev, prod], ['allowlist', 'internet']],
    ['named the other way round', [prod, dev], ['internet', 'allowlist']],
  ])('%s are judged apart', (_, paths, exposures) => {
    const verdict = verdictOn(...paths);
    expect(verdict).toMatchObject({ exposures, errors: ['open-to-internet'] });
    expect(new Set(verdict.ids).size).toBe(2);
  });
});

describe('templates in different folders', () => {
  const exporter = { ...NLB, Outputs: { Group: { Value: ref('LbGroup'), Export: { Name: 'group' } } } };
  const opener = (GroupId: unknown) => ({
    Parameters: { Group: { Type: 'String' } },
    Resources: { Rule: resource('EC2::SecurityGroupIngress', from('0.0.0.0/0', 6443, { GroupId })) },
  });
  const importer = opener({ 'Fn::ImportValue': 'group' });

  test.each([
    ['are joined by an export that only one has', { 'a/lb.json': exporter, 'b/rule.json': importer }, ['internet']],
    [
      "take their own folder's export before another",
      { 'dev/lb.json': exporter, 'dev/rule.json': importer, 'prod/lb.json': exporter },
      ['internet', 'allowlist'],
    ],
    [
      'are in doubt where two exports are equally near',
      { 'dev/lb.json': exporter, 'prod/lb.json': exporter, 'shared/rule.json': importer },
      ['unknown', 'unknown'],
    ],
    ['are not joined by a parameter', { 'a/lb.json': exporter, 'b/rule.json': opener(ref('Group')) }, ['allowlist']],
    [
      'are in doubt about a parameter in their own',
      { 'a/lb.json': exporter, 'a/rule.json': opener(ref('Group')) },
      ['unknown'],
    ],
  ])('%s', (_, files, exposures) => {
    expect(verdictOn(folderOf(files)).exposures).toEqual(exposures);
  });

  test('are one unit if they are named together', () => {
    const folder = folderOf({ 'a/lb.json': exporter, 'b/rule.json': opener(ref('Group')) });
    expect(verdictOn(join(folder, 'a/lb.json'), join(folder, 'b/rule.json')).exposures).toEqual(['unknown']);
  });

  test('may each have the same access entry', () => {
    const entry = { Resources: { Entry: accessEntry({ ClusterName: 'main' }) } };
    const errorsIn = (first: string, second: string) => verdictOn(folderOf({ [first]: entry, [second]: entry })).errors;
    expect(errorsIn('dev/entry.json', 'prod/entry.json')).toEqual([]);
    expect(errorsIn('prod/a.json', 'prod/b.json')).toEqual(['duplicate-access-entry']);
  });
});

describe('a nested stack that is named by a URL', () => {
  const cluster = {
    ...changed(EKS, { [`${VPC_CONFIG}.PublicAccessCidrs`]: [ref('Range')] }),
    Parameters: { Open: { Type: 'String' }, Range: { Type: 'String', Default: OFFICE } },
  };
  const caller = (TemplateURL: unknown, Parameters: object = { Range: '0.0.0.0/0' }) => ({
    Parameters: { Bucket: { Type: 'String' } },
    Resources: { Nested: resource('CloudFormation::Stack', { TemplateURL, Parameters }) },
  });
  const inBucket = (path: string) => ({ 'Fn::Sub': `https://\${Bucket}.s3.amazonaws.com/${path}` });

  test.each([
    ['beside its caller', 'cluster.json', caller('https://s3.amazonaws.com/bucket/v2/cluster.json'), ['internet']],
    ['under its path', 'eks/cluster.json', caller(inBucket('release/eks/cluster.json?versionId=1')), ['internet']],
    ['that keeps its default', 'cluster.json', caller(inBucket('cluster.json'), {}), ['allowlist']],
    ['in a folder that the URL does not name', 'other/cluster.json', caller(inBucket('cluster.json')), ['unknown']],
    ['whose name is a parameter', 'cluster.json', caller(ref('Bucket')), ['unknown']],
    ['of another name', 'cluster.json', caller(inBucket('database.json')), ['allowlist']],
    [
      'without the parameters that are passed',
      'cluster.json',
      caller(inBucket('cluster.json'), { Other: 1 }),
      ['allowlist'],
    ],
  ])('%s', (_, file, main, exposures) => {
    expect(verdictOn(folderOf({ 'main.json': main, [file]: cluster })).exposures).toEqual(exposures);
  });

  test('is judged once for each caller', () => {
    const files = {
      'cluster.json': cluster,
      'dev.json': caller(inBucket('cluster.json'), {}),
      'prod.json': caller(inBucket('cluster.json')),
    };
    expect(verdictOn(folderOf(files)).exposures).toEqual(['allowlist', 'internet']);
  });
});

describe('manifests', () => {
  const member = (name: string, scheme: string) =>
    ingress({ scheme, 'group.name': 'shared', 'inbound-cidrs': OFFICE }, {}, name);
  const conflicts = (files: Record<string, unknown>) =>
    verdictOn(folderOf(files)).errors.includes('ingress-group-conflict');
  const lists = (...resources: string[]) => ({ resources });

  test.each([
    ['in one folder', { 'a.json': member('a', 'internal'), 'b.json': member('b', 'internet-facing') }, true],
    ['in two folders', { 'dev/a.json': member('a', 'internal'), 'prod/b.json': member('b', 'internet-facing') }, false],
    ['with one name', { 'dev.json': member('a', 'internal'), 'prod.json': member('a', 'internet-facing') }, false],
    [
      'in an overlay and its base',
      {
        'base/a.json': member('a', 'internal'),
        'base/kustomization.yaml': lists('a.json'),
        'dev/kustomization.yaml': lists('../base'),
        'prod/b.json': member('b', 'internet-facing'),
        'prod/kustomization.yaml': lists('../base', 'b.json'),
      },
      true,
    ],
    [
      'in two overlays of one base',
      {
        'base/kustomization.yaml': lists(),
        'dev/a.json': member('a', 'internal'),
        'dev/kustomization.yaml': lists('../base', 'a.json'),
        'prod/b.json': member('b', 'internet-facing'),
        'prod/kustomization.yaml': lists('../base', 'b.json'),
      },
      false,
    ],
  ])('of one group %s conflict: %#', (_, files, expected) => {
    expect(conflicts(files)).toBe(expected);
  });

  test('of kustomizations that list each other are read', () => {
    const files = {
      'a/kustomization.yaml': lists('../b', 'a.json'),
      'a/a.json': member('a', 'internal'),
      'b/kustomization.yaml': lists('../a'),
    };
    expect(verdictOn(folderOf(files)).exposures).toEqual(['private']);
  });

  test("bind only their own unit's Service", () => {
    const rulesWith = (file: string) =>
      verdictOn(folderOf({ 'prod/binding.json': binding(), [file]: service({}, { type: 'ExternalName' }) })).rules;
    expect(rulesWith('prod/service.json')).toContain('binding-cannot-work');
    expect(rulesWith('dev/service.json')).not.toContain('binding-cannot-work');
  });
});

describe('a broken file in a folder', () => {
  const problemsWith = (text: string) => readPaths([folderOf({ 'a.yaml': text })]).problems.length;

  test.each([
    ['a Deployment', 'apiVersion: apps/v1\nkind: Deployment\nspec: {{ x }', 0],
    ['a queue', 'Resources:\n  Q:\n    Type: AWS::SQS::Queue\n {% if %}', 0],
    ['a Service', 'apiVersion: v1\nkind: Service\nspec: {{ x }', 1],
    ['a kind that is not written out', 'apiVersion: v1\nkind: *kind\nspec: {{ x }', 1],
    ['a security group', 'Resources:\n  G:\n    Type: AWS::EC2::SecurityGroup\n {% if %}', 1],
  ])('with %s', (_, text, problems) => {
    expect(problemsWith(text)).toBe(problems);
  });
});
