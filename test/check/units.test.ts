import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { accessEntry, att, changed, EKS, from, NLB, OFFICE, ref, resource, VPC_CONFIG } from './aws/templates';
import { diffPaths } from './diff/fixture';
import { binding, ingress, ingressClass, service } from './kubernetes/manifests';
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

  const prefixed = (name: string) => ({ 'Fn::Sub': `\${${name}}-group` });
  const openExporter = {
    ...NLB,
    Outputs: { Group: { Value: ref('LbGroup'), Export: { Name: prefixed('AWS::StackName') } } },
  };
  const storer = changed(NLB, { Stored: resource('SSM::Parameter', { Name: '/group', Value: ref('LbGroup') }) });

  test.each([
    ['an import that is only partly known', openExporter, { 'Fn::ImportValue': prefixed('Group') }, 'unknown'],
    ['an import that the export may turn out to match', openExporter, { 'Fn::ImportValue': 'api-group' }, 'unknown'],
    ['an import that it cannot match', openExporter, { 'Fn::ImportValue': 'api-subnets' }, 'allowlist'],
    ['Parameter Store', storer, '{{resolve:ssm:/group}}', 'unknown'],
  ])('with a rule whose group comes from %s', (_, template, groupId, exposure) => {
    expect(verdictOn(folderOf({ 'a/lb.json': template, 'b/rule.json': opener(groupId) })).exposures).toEqual([
      exposure,
    ]);
  });

  test('are in doubt where more folders may add rules than are read', () => {
    const harmless = {
      Resources: {
        Rule: resource('EC2::SecurityGroupIngress', from(OFFICE, 22, { GroupId: { 'Fn::ImportValue': 'api-group' } })),
      },
    };
    const crowd = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`b${index}/rule.json`, harmless]));
    const last = opener({ 'Fn::ImportValue': 'api-group' });
    expect(verdictOn(folderOf({ 'a/lb.json': openExporter, 'b/rule.json': harmless })).exposures).toEqual([
      'allowlist',
    ]);
    expect(verdictOn(folderOf({ 'a/lb.json': openExporter, ...crowd, 'z/rule.json': last })).exposures).toEqual([
      'unknown',
    ]);
  });

  test("do not take another folder's export for sure where their own may match", () => {
    const literal = { ...NLB, Outputs: { Group: { Value: ref('LbGroup'), Export: { Name: 'api-group' } } } };
    const files = {
      'dev/lb.json': literal,
      'prod/lb.json': openExporter,
      'prod/rule.json': opener({ 'Fn::ImportValue': 'api-group' }),
    };
    expect(verdictOn(folderOf(files)).exposures).toEqual(['unknown', 'unknown']);
  });

  test('are compared by their whole names where one is kept as JSON and as YAML', async () => {
    const files = { 'a/lb.json': NLB, 'a/lb.yaml': NLB };
    expect(await diffPaths(folderOf(files), folderOf(files))).toMatchObject({ status: 0 });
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
    ['that a build renames', 'cluster.yaml', caller(inBucket('cluster-v2.json')), ['unknown']],
    ['whose name starts with a parameter', 'dev-cluster.json', caller(inBucket('${Bucket}-cluster.json')), ['unknown']],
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

  const exposuresIn = (files: Record<string, unknown>) => verdictOn(folderOf(files)).exposures;

  test('is not taken for a namesake that shares less of its path', () => {
    const files = {
      'main.json': caller(inBucket('eks/cluster.json')),
      'cluster.json': cluster,
      'stacks/eks/cluster.json': cluster,
    };
    expect(exposuresIn(files)).toEqual(['unknown', 'unknown']);
  });

  test('stays in doubt for one caller though another surely nests it', () => {
    const files = {
      'dev.json': caller(inBucket('cluster.json')),
      'prod.json': caller('stacks/cluster.json', {}),
      'stacks/cluster.json': cluster,
    };
    expect(exposuresIn(files)).toEqual(['allowlist', 'unknown']);
  });

  test('is judged by itself if a condition leaves it out', () => {
    const main = {
      ...changed(caller(inBucket('cluster.json')), { 'Nested.Condition': 'Off' }),
      Conditions: { Off: { 'Fn::Equals': [1, 2] } },
    };
    expect(exposuresIn({ 'main.json': main, 'cluster.json': cluster })).toEqual(['allowlist']);
  });

  test('may get a rule from a caller that is not sure to nest it', () => {
    const Rule = resource(
      'EC2::SecurityGroupIngress',
      from('0.0.0.0/0', 6443, { GroupId: att('Nested', 'Outputs.Group') }),
    );
    expect(
      exposuresIn({ 'main.json': changed(caller(inBucket('lb.json'), {}), { Rule }), 'stacks/lb.json': NLB }),
    ).toEqual(['unknown']);
  });

  test('gives its outputs even if it holds no endpoint', () => {
    const settings = { Resources: { Queue: resource('SQS::Queue') }, Outputs: { Range: { Value: '0.0.0.0/0' } } };
    const main = changed(caller(inBucket('cluster.json'), { Range: att('Settings', 'Outputs.Range') }), {
      Settings: resource('CloudFormation::Stack', { TemplateURL: inBucket('settings.json') }),
    });
    expect(exposuresIn({ 'main.json': main, 'cluster.json': cluster, 'settings.json': settings })).toEqual([
      'internet',
    ]);
  });

  test('takes a given parameter that its caller does not pass', () => {
    const folder = folderOf({ 'main.json': caller(inBucket('cluster.json'), {}), 'cluster.json': cluster });
    const result = check(readPaths([folder], { parameters: new Map([['Range', '0.0.0.0/0']]) }));
    expect(result).toMatchObject({ problems: [], endpoints: [{ exposure: 'internet' }] });
  });

  test.each([
    resource('Serverless::Application', { Location: 'cluster.json', Parameters: { Range: '0.0.0.0/0' } }),
    resource('CloudFormation::StackSet', {
      TemplateURL: inBucket('cluster.json'),
      Parameters: [{ ParameterKey: 'Range', ParameterValue: '0.0.0.0/0' }],
    }),
  ])('is not judged by its defaults under an $Type', (Call) => {
    expect(exposuresIn({ 'main.json': { Resources: { Call } }, 'cluster.json': cluster })).toEqual(['unknown']);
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

  test("of a base are in doubt where an overlay's member sets their group's security groups", () => {
    const files = {
      'base/a.json': member('a', 'internet-facing'),
      'base/kustomization.yaml': lists('a.json'),
      'dev/kustomization.yaml': lists('../base'),
      'prod/b.json': ingress({ 'group.name': 'shared', 'security-groups': 'sg-1' }, {}, 'b'),
      'prod/kustomization.yaml': lists('../base', 'b.json'),
    };
    expect(verdictOn(folderOf(files)).exposures).toEqual(['unknown', 'unknown']);
  });

  test("are not taken from AWS by another unit's class", () => {
    const [nginx] = ingressClass(undefined, 'k8s.io/ingress-nginx');
    const files = {
      'dev/class.json': { ...nginx, metadata: { name: 'public' } },
      'prod/web.json': ingress({ scheme: 'internet-facing' }, { ingressClassName: 'public' }),
    };
    expect(verdictOn(folderOf(files)).exposures).toEqual(['unknown']);
  });

  test("need a review when another unit's class, which was left out, changes", async () => {
    const tree = (parameters?: object) =>
      folderOf({
        'platform/class.json': ingressClass(parameters),
        'apps/web.json': ingress({ scheme: 'internet-facing' }),
      });
    const kindsFor = async (parameters?: object) =>
      (await diffPaths(tree({ scheme: 'internal' }), tree(parameters))).kinds;
    expect([await kindsFor({ scheme: 'internal' }), await kindsFor()]).toEqual([[], ['unknown', 'setting']]);
  });

  test('are compared with those at the same path, however deep their environments part', async () => {
    const at = (environment: string, range: string) => ({
      [`${environment}/apps/shop/web/base/service.json`]: service({}, { loadBalancerSourceRanges: [range] }),
    });
    const before = folderOf({ ...at('dev', '0.0.0.0/0'), ...at('prod', OFFICE) });
    const after = folderOf({ ...at('prod', '0.0.0.0/0'), ...at('staging', OFFICE) });
    expect((await diffPaths(before, after)).kinds).toContain('wider');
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
