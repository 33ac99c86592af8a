import { ALB, attributes, changed, from, NLB, OFFICE, ref } from './templates';
import { checked } from '../../support/check';

const VALUE = ref('Value') as any;
const ifGiven = (value: unknown) => ({ 'Fn::If': ['Given', value, ref('AWS::NoValue')] });
const RANGE = changed(NLB, { 'LbGroup.SecurityGroupIngress.1': from({ CidrIp: VALUE }, 22) });

function severities(template: any, Default: string, given?: Record<string, string>) {
  const Conditions = { Given: { 'Fn::Not': [{ 'Fn::Equals': [VALUE, ''] }] } };
  const { findings } = checked({ ...template, Conditions, Parameters: { Value: { Type: 'String', Default } } }, given);
  return findings.filter(({ rule }) => /^(invalid|malformed)-/.test(rule)).map(({ severity }) => severity);
}

test.each([
  [
    'a log bucket',
    changed(ALB, {
      'Lb.LoadBalancerAttributes': attributes({ 'access_logs.s3.enabled': 'true', 'access_logs.s3.bucket': VALUE }),
    }),
  ],
  ['subnets', changed(ALB, { 'Lb.Subnets': [VALUE, VALUE] })],
  ['a certificate', changed(ALB, { 'Listener.Certificates': ifGiven([{ CertificateArn: VALUE }]) })],
  ['a range', RANGE],
])('an empty default for %s is a warning, and an error if the user gives it', (_, template) => {
  expect([severities(template, ''), severities(template, '', { Value: '' })]).toEqual([['warning'], ['error']]);
});

test.each([
  ['x.x.x.x/32', ['warning']],
  ['<your address>/32', ['warning']],
  ['44.10.20.300/32', ['error']],
  [OFFICE, []],
])('a range with the default %j gives %j', (fallback, expected) => {
  expect(severities(RANGE, fallback)).toEqual(expected);
});

test('an empty default that only switches an option off excuses nothing', () => {
  const template = changed(ALB, {
    'Lb.Name': ifGiven(VALUE),
    'Lb.Tags': [{ Key: 'team', Value: VALUE }],
    'Lb.Subnets': [ref('PublicA')],
  });
  expect(severities(template, '')).toEqual(['error']);
});
