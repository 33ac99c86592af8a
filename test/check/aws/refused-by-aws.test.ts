import { found } from './findings';
import { attributes, changed, EKS, NLB } from './templates';

const role = (name: string) => ({ 'Fn::Sub': `arn:aws:iam::\${AWS::AccountId}:role/${name}` });
const findings = (base: object, changes: object) =>
  found(changed(base, { ...changes })).map(({ severity, rule }) => `${severity} ${rule}`);

test.each([
  ['AWSReservedSSO_Ops_0123456789abcdef', ['error invalid-access-entry']],
  ['aws-reserved/sso.amazonaws.com/AWSReservedSSO_Ops_0123456789abcdef', []],
])('an access entry for the role %s', (name, expected) => {
  expect(findings(EKS, { 'Admin.PrincipalArn': role(name) })).toEqual(expected);
});

test.each([
  [true, ['warning duplicate-access-entry']],
  [undefined, ['warning duplicate-access-entry']],
  [false, []],
])("an access entry for CDK's deploying role, with the creator's entry %s", (isOn, expected) => {
  const changes = {
    'Admin.PrincipalArn': role('cdk-hnb659fds-cfn-exec-role-${AWS::AccountId}-${AWS::Region}'),
    'Cluster.AccessConfig.BootstrapClusterCreatorAdminPermissions': isOn,
  };
  expect(findings(EKS, changes)).toEqual(expected);
});

test.each([
  ['ipv4', true],
  [undefined, true],
  ['dualstack', false],
])('ipv6.deny_all_igw_traffic with the address type %s', (type, isRefused) => {
  const changes = {
    'Lb.IpAddressType': type,
    'Lb.LoadBalancerAttributes': attributes({ 'ipv6.deny_all_igw_traffic': 'false' }),
  };
  expect(findings(NLB, changes).includes('error invalid-attribute')).toBe(isRefused);
});
