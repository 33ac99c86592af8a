import { Reference, Unknown } from '../../../src/check/model/data';
import { contentsOf, reasonFor } from '../../support/check';

const Ref = (name: string) => ({ Ref: name });

const TEMPLATE = {
  Parameters: {
    Cidr: { Type: 'String', Default: '44.10.20.0/24' },
    Ranges: { Type: 'CommaDelimitedList', Default: '44.0.0.1/32, 44.0.0.2/32' },
    Open: { Type: 'String' },
    Size: { Type: 'String', AllowedValues: ['small', 'large'] },
    Count: { Type: 'Number', Default: 2 },
    Stored: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/office/cidr' },
  },
  Mappings: {
    Sizes: { small: { Port: 80, Scheme: 'internal' }, large: { Port: 443, Scheme: 'internal' } },
    Loop: { a: { b: { 'Fn::FindInMap': ['Loop', 'a', 'b'] } } },
  },
  Conditions: {
    Yes: { 'Fn::Equals': [Ref('Count'), '2'] },
    No: { 'Fn::Not': [{ Condition: 'Yes' }] },
    Maybe: { 'Fn::Equals': [Ref('Open'), 'yes'] },
    NoAndMaybe: { 'Fn::And': [{ Condition: 'Maybe' }, { Condition: 'No' }] },
    YesAndMaybe: { 'Fn::And': [{ Condition: 'Maybe' }, { Condition: 'Yes' }] },
    YesOrMaybe: { 'Fn::Or': [{ Condition: 'Maybe' }, { Condition: 'Yes' }] },
    NotAllowed: { 'Fn::Equals': [Ref('Size'), 'huge'] },
    Circular: { 'Fn::Not': [{ Condition: 'Circular' }] },
  },
  Resources: {
    Vpc: { Type: 'AWS::EC2::VPC', Properties: { CidrBlock: '10.0.0.0/16' } },
    Eip: { Type: 'AWS::EC2::EIP' },
    Never: { Type: 'AWS::EC2::EIP', Condition: 'No' },
    Perhaps: { Type: 'AWS::EC2::EIP', Condition: 'Maybe', DependsOn: ['Vpc', 'Never'] },
  },
};

function valueOf(raw: unknown, parameters?: Record<string, string>): any {
  const Resources = { ...TEMPLATE.Resources, Probe: { Type: 'Custom::Probe', Properties: { Value: raw } } };
  return contentsOf({ ...TEMPLATE, Resources }, parameters).resources.at(-1)!.properties.Value;
}

const pick = (condition: string) => ({ 'Fn::If': [condition, 'a', 'b'] });

test.each<[unknown, unknown]>([
  [Ref('Cidr'), '44.10.20.0/24'],
  [Ref('Ranges'), ['44.0.0.1/32', '44.0.0.2/32']],
  [Ref('AWS::NoValue'), undefined],
  [['a', Ref('AWS::NoValue')], ['a']],
  [pick('Yes'), 'a'],
  [pick('No'), 'b'],
  [pick('NoAndMaybe'), 'b'],
  [pick('YesOrMaybe'), 'a'],
  [pick('NotAllowed'), 'b'],
  [{ 'Fn::If': ['Maybe', 'same', 'same'] }, 'same'],
  [{ 'Fn::Join': ['-', ['a', 1, Ref('Count')]] }, 'a-1-2'],
  [{ 'Fn::Select': ['1', { 'Fn::Split': [',', 'a,b'] }] }, 'b'],
  [{ 'Fn::Sub': '${Cidr} ${!Literal}' }, '44.10.20.0/24 ${Literal}'],
  [{ 'Fn::Sub': ['${Cidr}/${Bits}', { Cidr: '44.0.0.1', Bits: 32 }] }, '44.0.0.1/32'],
  [{ 'Fn::FindInMap': ['Sizes', 'large', 'Port'] }, 443],
  [{ 'Fn::FindInMap': ['Sizes', Ref('Size'), 'Scheme'] }, 'internal'],
  [{ 'Fn::FindInMap': ['Sizes', 'huge', 'Port', { DefaultValue: 1 }] }, 1],
  [{ 'Fn::Cidr': [{ 'Fn::GetAtt': 'Vpc.CidrBlock' }, 2, 8] }, ['10.0.0.0/24', '10.0.1.0/24']],
  [{ 'Fn::Cidr': ['2600:1f18::/56', '2', '64'] }, ['2600:1f18::/64', '2600:1f18:0:1::/64']],
  [{ 'Fn::Length': Ref('Ranges') }, 2],
])('%j is %j', (raw, expected) => {
  expect(valueOf(raw)).toEqual(expected);
});

test.each<[unknown, string]>([
  [Ref('Open'), 'parameter "Open" has no default'],
  [Ref('Stored'), 'Parameter Store'],
  [Ref('AWS::Region'), 'AWS::Region is known only at deployment'],
  [Ref('Never'), 'its condition is false'],
  [Ref('constructor'), 'does not define "constructor"'],
  [pick('YesAndMaybe'), 'parameter "Open"'],
  [pick('Circular'), 'depends on itself'],
  [{ 'Fn::FindInMap': ['Loop', 'a', 'b'] }, 'no such entry'],
  [{ 'Fn::ImportValue': 'elsewhere' }, 'exports "elsewhere"'],
  [{ 'Fn::Split': [',', { 'Fn::Sub': 'a,${Open}' }] }, 'parameter "Open"'],
  [{ 'Fn::Select': [5, ['a']] }, 'Fn::Select has arguments that it does not take'],
  [{ 'Fn::Cidr': ['10.0.0.0/24', 3, 7] }, 'Fn::Cidr'],
  [{ 'Fn::Transform': { Name: 'AWS::Include' }, Other: 1 }, 'expanded only at deployment'],
  ['{{resolve:ssm:/office}}', 'dynamic reference'],
  [{ 'Fn::Join': ['', ['{{resolve', ':ssm:/office}}']] }, 'dynamic reference'],
  ['1.2.3.4/5', 'lookup is still pending'],
])('%j is unknown: %s', (raw, reason) => {
  expect(valueOf(raw)).toBeInstanceOf(Unknown);
  expect(reasonFor(valueOf(raw))).toContain(reason);
});

test('an open choice keeps its candidates, through functions too', () => {
  expect(valueOf({ 'Fn::If': ['Maybe', 'a', Ref('AWS::NoValue')] }).candidates).toEqual(['a', null]);
  expect(valueOf({ 'Fn::FindInMap': ['Sizes', Ref('Size'), 'Port'] }).candidates).toEqual([80, 443]);
  expect(valueOf({ 'Fn::Split': [',', { 'Fn::If': ['Maybe', 'a,b', 'c'] }] }).candidates).toEqual([['a', 'b'], ['c']]);
});

test('joined text keeps its references, and splitting gives them back', () => {
  expect(valueOf({ 'Fn::Sub': '${Eip}/32' }).parts).toEqual([expect.any(Reference), '/32']);
  const list = valueOf({ 'Fn::Split': ['||', { 'Fn::Join': ['||', [Ref('Vpc'), 'x', Ref('Eip')]] }] });
  expect(list.map((item: any) => item.subject?.id ?? item)).toEqual(['Vpc', 'x', 'Eip']);
});

test('a given parameter wins over the default, and settles conditions', () => {
  expect(
    valueOf([Ref('Cidr'), Ref('Ranges'), Ref('Stored'), pick('Maybe'), Ref('AWS::Region')], {
      Cidr: '0.0.0.0/0',
      Ranges: 'x',
      Stored: 'y',
      Open: 'yes',
      'AWS::Region': 'eu-west-1',
    }),
  ).toEqual(['0.0.0.0/0', ['x'], 'y', 'a', 'eu-west-1']);
});

test('a false condition removes a resource, and an open one marks it', () => {
  const { resources } = contentsOf(TEMPLATE);
  expect(resources.map(({ id, condition }) => [id, reasonFor(condition)])).toEqual([
    ['Vpc', undefined],
    ['Eip', undefined],
    ['Perhaps', 'parameter "Open" has no default'],
  ]);
  expect(resources[2].dependsOn).toEqual([resources[0]]);
});

test('where a macro writes the properties, none is taken to be absent', () => {
  const [resource] = contentsOf({
    Resources: { A: { Type: 'AWS::EKS::Cluster', Properties: { 'Fn::Transform': { Name: 'AWS::Include' } } } },
  }).resources;
  expect(resource.properties.ResourcesVpcConfig).toBeInstanceOf(Unknown);
});

test('a loop is written out, or reported as not read', () => {
  const loop = (over: unknown) => [
    'Name',
    over,
    { 'Eip&{Name}': { Type: 'AWS::EC2::EIP', Properties: { A: Ref('Name'), B: { 'Fn::Sub': '${Name}!' } } } },
  ];
  const { resources, unread } = contentsOf({
    Transform: ['AWS::LanguageExtensions', 'OurMacro'],
    Parameters: { Names: { Type: 'CommaDelimitedList' } },
    Resources: { 'Fn::ForEach::Known': loop(['a.1', 'b']), 'Fn::ForEach::Open': loop(Ref('Names')) },
  });
  expect(resources.map(({ id, properties }) => [id, properties])).toEqual([
    ['Eipa1', { A: 'a.1', B: 'a.1!' }],
    ['Eipb', { A: 'b', B: 'b!' }],
  ]);
  expect(unread.map(({ cause }) => cause)).toEqual([
    expect.stringContaining('"OurMacro"'),
    expect.stringContaining('"Fn::ForEach::Open"'),
  ]);
});

test('a chain of thousands of conditions, and text that doubles at each step, end as unknown', () => {
  const Conditions = Object.fromEntries(
    Array.from({ length: 5000 }, (_, index) => [`C${index}`, { 'Fn::Not': [{ Condition: `C${index + 1}` }] }]),
  );
  expect(
    reasonFor(contentsOf({ Conditions, Resources: { A: { Type: 'T', Condition: 'C0' } } }).resources[0].condition),
  ).toContain('too deep');
  const doubled = Array.from({ length: 28 }).reduce((inner) => ({ 'Fn::Sub': ['${x}${x}', { x: inner }] }), 'ab');
  expect(reasonFor(valueOf(doubled))).toContain('too long');
});
