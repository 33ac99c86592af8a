import { found } from './findings';
import { changed, EKS, ref, resource } from './templates';
import { bearingOfTemplate } from '../../../src/check/sources/cloudformation/bearing';

const code = (ZipFile: string) => resource('Lambda::Function', { Code: { ZipFile } });
const build = (...commands: string[]) =>
  resource('CodeBuild::Project', { Source: { BuildSpec: JSON.stringify({ phases: { build: { commands } } }) } });
const boot = (UserData: unknown) => resource('EC2::Instance', { SubnetId: ref('PrivateA'), UserData });
const task = (api: string) =>
  resource('StepFunctions::StateMachine', {
    DefinitionString: JSON.stringify({ States: { Step: { Resource: `arn:aws:states:::aws-sdk:${api}` } } }),
  });
const runbook = (inputs: object) =>
  resource('SSM::Document', { Content: { mainSteps: [{ action: 'aws:executeAwsApi', inputs }] } });

const CALLS: [string, object][] = [
  ['modifyListener', task('elasticloadbalancingv2:modifyListener')],
  [
    'someFutureCall',
    resource('Scheduler::Schedule', { Target: { Arn: 'arn:aws:scheduler:::aws-sdk:eks:someFutureCall' } }),
  ],
  ['ModifyManagedPrefixList', runbook({ Service: 'ec2', Api: 'ModifyManagedPrefixList' })],
  ['SetSecurityGroups', runbook({ Api: 'SetSecurityGroups', Service: 'elbv2' })],
  ['CreateAccessEntry', resource('SSM::Document', { Content: 'inputs:\n  Service: eks\n  Api: CreateAccessEntry\n' })],
  [
    'update-cluster-config',
    build('# for the tests', 'aws --region eu-west-1 eks \\\n  update-cluster-config --name a'),
  ],
  ['set-public-access-cidrs', build('eksctl utils set-public-access-cidrs --cluster a 0.0.0.0/0')],
  ['authorize_security_group_ingress', code("c = boto3.client('ec2')\nc.authorize_security_group_ingress(**rule)")],
  ['UpdateClusterConfig', code("require('@aws-sdk/client-eks');\nclient.send(new UpdateClusterConfigCommand(input))")],
  ['Grant-EC2SecurityGroupIngress', boot({ 'Fn::Base64': '<powershell>Grant-EC2SecurityGroupIngress</powershell>' })],
  ['create-listener', boot(Buffer.from('#!/bin/sh\naws elbv2 create-listener').toString('base64'))],
  ['replace-network-acl-entry', resource('Future::Job', { Command: ['aws', 'ec2', 'replace-network-acl-entry'] })],
];

const NO_CALLS: [string, object][] = [
  ['reading', build('aws eks update-kubeconfig --name a', 'aws ec2 describe-security-groups')],
  ['scaling', task('eks:updateNodegroupConfig')],
  ['a backup', runbook({ Service: 'ec2', Api: 'CreateSnapshot' })],
  [
    'a NAT instance',
    boot({ 'Fn::Base64': 'aws ec2 modify-instance-attribute --instance-id $ID --no-source-dest-check' }),
  ],
  ['a comment', build('# aws eks update-cluster-config', 'make')],
  ['a description', resource('SSM::Parameter', { Description: 'For aws eks update-cluster-config', Value: 'a' })],
  ["another service's method", code("boto3.client('events').delete_rule(Name=name)")],
  [
    'a permission',
    resource('IAM::Role', {
      AssumeRolePolicyDocument: {
        Statement: [{ Principal: { Service: 'ec2.amazonaws.com' }, Action: 'sts:AssumeRole' }],
      },
      Policies: [{ PolicyDocument: { Statement: [{ Effect: 'Allow', Action: ['eks:UpdateClusterConfig'] }] } }],
    }),
  ],
  [
    'an event pattern',
    resource('Events::Rule', {
      EventPattern: { source: ['aws.ec2'], detail: { eventName: ['AuthorizeSecurityGroupIngress'] } },
    }),
  ],
];

test.each(CALLS)('a call of %s is reported as not read', (operation, Job) => {
  expect(found(changed(EKS, { Job }), 'not-read')).toMatchObject([
    { rule: 'not-read', severity: 'warning', resource: 'Job', message: expect.stringContaining(operation) },
  ]);
});

test.each(NO_CALLS)('%s is no such call', (_, Job) => {
  expect(found(changed(EKS, { Job }))).toEqual([]);
});

test('a template of harmless types is parsed only if it holds such a call', () => {
  const bearingOf = (Job: object) => bearingOfTemplate(JSON.stringify({ Resources: { Job } }));
  expect(bearingOf(task('ec2:createRoute'))).toBe('unknown');
  expect(bearingOf(task('ec2:createTags'))).toBeUndefined();
});
