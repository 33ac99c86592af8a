import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import * as sources from '../../../src/check/sources';
import { contentsIn, contentsOf, findingsIn } from '../../support/check';
import { scratchFile, scratchFolder } from '../../support/scratch';

const readPaths = (paths: string[]) => contentsIn(sources.readPaths(paths));
const readTexts = (texts: Record<string, string>) => contentsIn(sources.readTexts(texts));

const YAML_TEMPLATE = `AWSTemplateFormatVersion: 2010-09-09
Parameters:
  Port: { Type: Number, Default: 443 }
Conditions:
  Secure: !Equals [!Ref Port, 443]
  Plain: !Not [!Condition Secure]
Resources:
  Vpc:
    Type: AWS::EC2::VPC
    Properties: { CidrBlock: 10.0.0.0/16 }
  Probe:
    Type: Custom::Probe
    Properties:
      Scheme: !If [Plain, http, https]
      Url: !Sub
        - \${Host}:\${Port}
        - Host: !Join ['.', [a, b]]
      Subnet: !Select [1, !Cidr [!GetAtt Vpc.CidrBlock, 2, 8]]
      Date: 2010-09-09
`;
const PROBE = { Scheme: 'https', Url: 'a.b:443', Subnet: '10.0.1.0/24', Date: '2010-09-09' };
const object = (name: string, kind = 'ConfigMap') => ({ apiVersion: 'v1', kind, metadata: { name } });
const template = (Resources: object = { Vpc: { Type: 'AWS::EC2::VPC' } }) =>
  JSON.stringify({ Resources }, undefined, 1);

describe('templates', () => {
  test.each<[string, string | Buffer, number]>([
    ['short tags', YAML_TEMPLATE, 11],
    ['Windows line ends and a byte order mark', `\ufeff${YAML_TEMPLATE.replaceAll('\n', '\r\n')}`, 11],
    ['UTF-16, as PowerShell redirects it', Buffer.from(`\ufeff${YAML_TEMPLATE}`, 'utf16le'), 11],
    ['get-template', JSON.stringify({ TemplateBody: YAML_TEMPLATE, StagesAvailable: [] }, undefined, 1), 2],
    ['get-template --query TemplateBody', JSON.stringify(YAML_TEMPLATE), 1],
  ])('%s', (_, content, line) => {
    const { resources, problems } = readPaths([scratchFile('stack.template', content)]);
    expect(problems).toEqual([]);
    expect(resources[1].properties).toEqual(PROBE);
    expect(resources[1].location.line).toBe(line);
  });

  test('JSON has lines too, whatever its strings hold', () => {
    const text = template({ A: { Type: 'T', Properties: { X: ['"B": {[', [], {}] } }, 'B"': { Type: 'T' } });
    expect(contentsOf(text).resources.map(({ location }) => location.line)).toEqual([3, 13]);
    expect(contentsOf(`{"TemplateBody":\n${text}}`).resources.map(({ location }) => location.line)).toEqual([4, 14]);
  });

  test("files import each other's exports, and equal logical IDs get their file", () => {
    const { resources } = readTexts({
      'a.json': JSON.stringify({
        Resources: { R: { Type: 'T' } },
        Outputs: { O: { Value: { Ref: 'R' }, Export: { Name: 'shared' } } },
      }),
      'b.json': template({ R: { Type: 'T', Properties: { V: { 'Fn::ImportValue': 'shared' } } } }),
    });
    expect(resources.map(({ id }) => id)).toEqual(['a.json:R', 'b.json:R']);
    expect((resources[1].properties.V as any).subject).toBe(resources[0]);
  });

  test("a nested template is read once, with its parent's parameters; a remote one is reported", () => {
    const nest = (TemplateURL: string) => ({
      Type: 'AWS::CloudFormation::Stack',
      Properties: { TemplateURL, Parameters: { Port: 80 } },
    });
    const folder = scratchFolder({
      'child.yaml': YAML_TEMPLATE,
      'parent.json': template({ Child: nest('./child.yaml'), Far: nest('https://example.com/t.json') }),
    });
    const { resources, unread } = readPaths([folder]);
    expect(resources.map(({ id }) => id)).toEqual(['Child', 'Far', 'Child/Vpc', 'Child/Probe']);
    expect(resources[3].properties.Scheme).toBe('http');
    expect(unread.map(({ subject }) => subject.id)).toEqual(['Far']);
  });
});

describe('manifests', () => {
  test('scalars have the types that kubectl gives them', () => {
    const [{ body }] = contentsOf(
      'apiVersion: v1\nkind: K\ndata: { a: yes, b: "yes", c: 010, d: 12:30, e: 2001-01-01, f: ~, on: Off, g: !!str 1 }',
    ).manifests;
    expect(body.data).toEqual({ a: true, b: 'yes', c: 8, d: '12:30', e: '2001-01-01', f: null, on: false, g: '1' });
  });

  test('many documents, empty ones, Lists, anchors and merges', () => {
    const { manifests } = contentsOf(`---
# Source: chart/templates/empty.yaml
---
apiVersion: v1
kind: List
items:
  - &base { apiVersion: v1, kind: Secret, metadata: { name: a, namespace: web } }
  - <<: *base
    kind: ConfigMap
---
apiVersion: v1
kind: PodList
items:
  - metadata:
      name: b
`);
    expect(manifests.map(({ id, location }) => [id, location.line])).toEqual([
      ['Secret/web/a', 7],
      ['ConfigMap/web/a', 8],
      ['Pod/b', 14],
    ]);
    expect(manifests[2].locate(['metadata', 'name', 'absent']).line).toBe(15);
  });

  test('a merge that programs read differently is refused unless kubectl reads it', () => {
    const read = (data: string, apiVersion = 'v1') =>
      readTexts({
        'a.yaml': `apiVersion: ${apiVersion}\nkind: K\nx: &x { a: 1, b: 1 }\nz: &z { a: 2 }\ndata: { ${data} }`,
      });
    const dataOf = (data: string) => read(data).manifests[0].body.data;
    expect(['<<: *x, a: 3', 'a: 1, <<: *x', '<<: [*z, *x]'].map(dataOf)).toEqual([
      { a: 3, b: 1 },
      { a: 1, b: 1 },
      { a: 2, b: 1 },
    ]);
    for (const data of ['a: 3, <<: *x', '<<: *z, <<: *x']) {
      expect(dataOf(data)).toEqual({ a: 1, b: 1 });
      expect(read(data, 'kubeadm.k8s.io/v1beta4').problems).toMatchObject([
        { location: { line: 5 }, cause: expect.stringContaining('another value for "a"') },
      ]);
    }
  });

  test('a stream of JSON objects, as jq writes it', () => {
    const { manifests } = contentsOf(`${JSON.stringify(object('a'))}\n${JSON.stringify(object('b'), undefined, 1)}\n`);
    expect(manifests.map(({ id, location }) => [id, location.line])).toEqual([
      ['ConfigMap/a', 1],
      ['ConfigMap/b', 2],
    ]);
  });

  test('acknowledgements are annotations, or comments of their own document', () => {
    const { manifests } = contentsOf(`apiVersion: v1
kind: A
metadata: { annotations: { acknowledged.cdk-kube-perimeter/weak-tls: old clients } }
---
# acknowledged.cdk-kube-perimeter/not-read: see: the ticket
apiVersion: v1
kind: B
---
apiVersion: v1
kind: C
`);
    expect(manifests.map(({ acknowledgements }) => acknowledgements)).toEqual([
      [{ rule: 'weak-tls', reason: 'old clients' }],
      [{ rule: 'not-read', reason: 'see: the ticket' }],
      [],
    ]);
  });
});

describe('acknowledgements', () => {
  const cluster = (acknowledged: object) => ({
    Type: 'AWS::EKS::Cluster',
    Metadata: { 'cdk-kube-perimeter:acknowledged': acknowledged },
  });

  test('one covers one rule on one resource', () => {
    const findings = findingsIn(
      { Resources: { A: cluster({ 'open-to-internet': 'a lab' }), B: cluster({ 'weak-tls': 'a lab' }) } },
      'open-to-internet',
    );
    expect(findings.map(({ resource, acknowledged }) => [resource, acknowledged])).toEqual([
      ['B', undefined],
      ['A', 'a lab'],
    ]);
  });

  test.each([
    [{ 'open-to-internet': ' ' }, 'without a reason'],
    [{ 'open-to-internet': true }, 'without a reason'],
    [{ 'open-to-intranet': 'a lab' }, 'no rule'],
  ])('%j covers nothing', (acknowledged, message) => {
    const input = { Resources: { A: cluster(acknowledged) } };
    expect(findingsIn(input, 'open-to-internet')).toMatchObject([{ acknowledged: undefined }]);
    expect(findingsIn(input, 'acknowledgement-ignored')).toMatchObject([{ message: expect.stringContaining(message) }]);
  });
});

describe('folders', () => {
  test('other files, hidden folders and circles of links are passed over; a chart is reported', () => {
    const folder = scratchFolder({
      'deep/er/a.YML': JSON.stringify(object('a')),
      'tsconfig.json': '{ // not ours\n}',
      'values.yaml': 'Resources_: 1',
      '.git/b.yaml': JSON.stringify(object('b')),
      'node_modules/c.yaml': JSON.stringify(object('c')),
      'chart/Chart.yaml': 'apiVersion: v2',
      'chart/templates/d.yaml': 'apiVersion: {{ .Values.x }}',
    });
    symlinkSync(folder, join(folder, 'deep', 'again'));
    const { manifests, problems, unread } = readPaths([folder, join(folder, 'deep/er/a.YML')]);
    expect([manifests.map(({ id }) => id), problems]).toEqual([['ConfigMap/a'], []]);
    expect(unread).toMatchObject([{ cause: expect.stringContaining('Helm chart') }]);
  });

  test('a file that is named is read even if a folder passed over it', () => {
    const folder = scratchFolder({ 'a.yaml': 'Resorces: {}' });
    expect(readPaths([folder, join(folder, 'a.yaml')]).problems).toHaveLength(1);
  });
});

describe('a bad file gives its line and cause, and the others are still read', () => {
  const laughs = Array.from(
    { length: 9 },
    (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
  ).join('\n');
  const tower = Array.from({ length: 110 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}]`).join('\n');
  const loops = Array.from({ length: 5 }).reduce((body) => ({ 'Fn::ForEach::L': ['X', Array(30).fill('x'), body] }), {
    A: { Type: 'T' },
  });
  const selfNested = template({ A: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'bad.json' } } });

  test.each<[string, string | Buffer, number | undefined, string]>([
    ['bad.json', '{\n"Resources": {},\n}', 3, 'not valid JSON'],
    ['bad.json', '{\n// why\n"Resources": {}}', 2, 'invalid comment token'],
    ['bad.json', '// why\n{"Resources": {}}', 1, 'invalid comment token'],
    ['bad.json', '{"Resources": {\n"A": {', 2, 'at the end'],
    ['bad.json', '{"Resources": {\n"A": {"Type": "T"},\n"A": {"Type": "U"}}}', 3, '"A" is given twice'],
    ['bad.json', `${'['.repeat(100_000)}${']'.repeat(100_000)}`, undefined, 'limit of 100 levels'],
    ['bad.json', '['.repeat(100_000), undefined, 'limit of 100 levels'],
    ['bad.json', '{"Resources": []}', 1, 'Resources is not a mapping'],
    ['bad.json', '{"TemplateBody": "a: [\\n"}', 1, 'TemplateBody, line 2'],
    ['bad.json', template(loops as object), undefined, 'Fn::ForEach expands to more'],
    ['bad.json', selfNested, 3, 'nested in itself'],
    ['bad.yaml', 'Resources:\n  A:\n\tType: T', 3, 'Tabs'],
    ['bad.yaml', 'Resources:\n  A:\n    type: T', 2, '"A" has no Type'],
    ['bad.yaml', 'Resources:\n  A: 1\n  A: 2', 3, '"A" is given twice'],
    ['bad.yaml', 'apiVersion: v1\nkind: {{ .Values.kind }}', 2, 'placeholder'],
    ['bad.yaml', '# a comment\nkind: Service', 2, 'neither a CloudFormation template'],
    ['bad.yaml', '# only a comment', undefined, 'empty'],
    ['bad.yaml', 'a: &a [*a]', 1, 'no finished anchor'],
    ['bad.yaml', `a0: &a0 x\n${laughs}`, 8, 'Aliases expand to more'],
    ['bad.yaml', `a0: &a0 x\n${tower}`, 101, 'limit of 100 levels'],
    ['bad.yaml', `a: ${'['.repeat(100_000)}`, 1, 'limit of 100 levels'],
    ['bad.yaml', ']'.repeat(2_000_000), 1, 'not valid YAML'],
    ['bad.yaml', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(400)}]`, 2, 'Aliases expand'],
    ['bad.yaml', Buffer.from([0x50, 0x4b, 3, 4, 0, 0]), undefined, 'not text'],
  ])('%s, case %#', (name, content, line, cause) => {
    const file = scratchFile(name, content);
    const { problems, resources } = readPaths([file, scratchFile('good.json', template())]);
    expect(problems).toMatchObject([{ cause: expect.stringContaining(cause), fix: expect.stringMatching(/./) }]);
    expect(problems[0].location).toEqual({ file, line });
    expect(resources.map(({ id }) => id)).toEqual(['Vpc']);
  });

  test.each([
    ['```yaml\nResources:\n  A: 1\n```', 'code fence'],
    ['Resources:\n  A:\u00a01\n  B: 2', 'no-break spaces'],
    ['kind: A\n{{- if .Values.on }}\nspec: 1', 'Helm template'],
  ])('%j is told its likely cause', (text, fix) => {
    expect(readTexts({ 'bad.yaml': text }).problems).toMatchObject([{ fix: expect.stringContaining(fix) }]);
  });

  test('one that is missing or too large', () => {
    const large = scratchFile('large.json', '');
    truncateSync(large, 33 * 1024 * 1024);
    expect(readPaths([large, `${large}.absent`]).problems.map(({ cause }) => cause)).toEqual([
      'The file is larger than the limit of 32 MiB.',
      'There is no such file.',
    ]);
  });

  test('stacks that multiply as they nest', () => {
    const nest = (level: number) => ({
      Type: 'AWS::CloudFormation::Stack',
      Properties: { TemplateURL: `${level + 1}.json` },
    });
    const folder = scratchFolder(
      Object.fromEntries(
        Array.from({ length: 40 }, (_, level) => [`${level}.json`, template({ A: nest(level), B: nest(level) })]),
      ),
    );
    expect(readPaths([join(folder, '0.json')]).problems).toMatchObject([
      { cause: expect.stringContaining('limit of 2500 stacks') },
    ]);
  });

  test('a key repeated with the same value is no fault', () => {
    expect(contentsOf('{"Resources": {"A": {"Type": "T", "Type": "T"}}}').resources).toHaveLength(1);
    expect(contentsOf('apiVersion: v1\nkind: A\nkind: A').manifests).toHaveLength(1);
  });
});
