import { found } from './findings';
import {
  ALB,
  att,
  changed,
  Changes,
  EKS,
  from,
  fromGroup,
  group,
  listener,
  NLB,
  OFFICE,
  PRIVATE,
  PRIVATE_EKS,
  PUBLIC,
  ref,
  resource,
  targetGroup,
  TLS,
  VPC_CONFIG,
} from './templates';

const ANY = '0.0.0.0/0';

describe('open-relay', () => {
  const relays = (base: object, ...changes: Changes[]) =>
    found(changed(base, ...changes), 'open-relay').map(({ resource: id, message }) => `${id}: ${message}`);
  const ADMITTED = { ApiGroup: group(fromGroup('BoxGroup', 443)) };
  const ADDRESS = att('Cluster', 'Endpoint');
  const TOLD = { 'Box.UserData': { 'Fn::Base64': { 'Fn::Sub': 'forward ${Cluster.Endpoint}' } } };
  const BOX = {
    BoxGroup: group(from(ANY, 9000)),
    Box: resource('EC2::Instance', { SubnetId: ref('PublicA'), SecurityGroupIds: [ref('BoxGroup')] }),
  };
  const FUNCTION = {
    BoxGroup: group(),
    Box: resource('Lambda::Function', {
      VpcConfig: { SubnetIds: PRIVATE, SecurityGroupIds: [ref('BoxGroup')] },
      Environment: { Variables: { API: ADDRESS } },
    }),
    Url: resource('Lambda::Url', { TargetFunctionArn: att('Box', 'Arn'), AuthType: 'NONE' }),
  };
  const HTTP_API = {
    Url: undefined,
    Call: resource('ApiGatewayV2::Integration', { IntegrationUri: att('Box', 'Arn') }),
    Path: resource('ApiGatewayV2::Route', { Target: { 'Fn::Sub': 'integrations/${Call}' } }),
  };
  const TASK = {
    Task: resource('ECS::TaskDefinition', { ContainerDefinitions: [{ Command: [ADDRESS] }] }),
    Box: resource('ECS::Service', {
      TaskDefinition: ref('Task'),
      NetworkConfiguration: {
        AwsvpcConfiguration: { Subnets: PUBLIC, SecurityGroups: [ref('BoxGroup')], AssignPublicIp: 'ENABLED' },
      },
    }),
  };
  const BEHIND_BALANCER = {
    'Box.SubnetId': ref('PrivateA'),
    LbGroup: group(from(ANY, 443)),
    Lb: resource('ElasticLoadBalancingV2::LoadBalancer', { Subnets: PUBLIC, SecurityGroups: [ref('LbGroup')] }),
    Tg: targetGroup('HTTP', 9000, { Targets: [{ Id: ref('Box') }] }),
    Listener: listener('HTTPS', 443, TLS),
  };
  const FUNCTION_TARGET = {
    Url: undefined,
    Tg: resource('ElasticLoadBalancingV2::TargetGroup', { TargetType: 'lambda', Targets: [{ Id: att('Box', 'Arn') }] }),
  };
  const SAM_FUNCTION = {
    Url: undefined,
    Box: resource('Serverless::Function', { ...FUNCTION.Box.Properties, FunctionUrlConfig: { AuthType: 'NONE' } }),
  };
  const APP_RUNNER = {
    BoxGroup: group(),
    Connector: resource('AppRunner::VpcConnector', { Subnets: PRIVATE, SecurityGroups: [ref('BoxGroup')] }),
    Box: resource('AppRunner::Service', {
      NetworkConfiguration: { EgressConfiguration: { VpcConnectorArn: att('Connector', 'VpcConnectorArn') } },
    }),
  };
  const ELASTIC_IP = {
    BoxIp: resource('EC2::EIP', { InstanceId: ref('Box') }),
    [`${VPC_CONFIG}.PublicAccessCidrs`]: [{ 'Fn::Sub': '${BoxIp}/32' }],
  };

  test.each<[string, object, Changes[]]>([
    ['on TCP port 9000, and Cluster admits it', PRIVATE_EKS, [BOX, ADMITTED]],
    ['on TCP port 9000, and it is given the address of Cluster', PRIVATE_EKS, [BOX, TOLD]],
    ['on UDP port 53', PRIVATE_EKS, [BOX, ADMITTED, { BoxGroup: group(from(ANY, 53, { IpProtocol: 'udp' })) }]],
    ['Cluster admits it', EKS, [BOX, ELASTIC_IP]],
    ['Lb admits it', NLB, [BOX, { 'LbGroup.SecurityGroupIngress.1': fromGroup('BoxGroup', 6443) }]],
    ['the address of Cluster', PRIVATE_EKS, [BOX, TASK]],
    ['through Url', PRIVATE_EKS, [FUNCTION]],
    ['through Path', PRIVATE_EKS, [FUNCTION, HTTP_API]],
    ['through its own URL, and it is given', PRIVATE_EKS, [FUNCTION, SAM_FUNCTION]],
    ['through its own URL, and Cluster admits it', PRIVATE_EKS, [APP_RUNNER, ADMITTED]],
    ['through Lb, and it is given', PRIVATE_EKS, [FUNCTION, BEHIND_BALANCER, FUNCTION_TARGET]],
    ['through Lb', PRIVATE_EKS, [BOX, TOLD, BEHIND_BALANCER]],
  ])('finds a relay: %s', (fragment, base, changes) => {
    expect(relays(base, ...changes)).toEqual([expect.stringMatching(`^Box: .*${fragment}`)]);
  });

  test.each<[string, Changes[]]>([
    ['a bastion for named ranges', [BOX, ADMITTED, { BoxGroup: group(from(OFFICE, 22)) }]],
    ['a machine that only answers pings', [BOX, ADMITTED, { BoxGroup: group(from(ANY, -1, { IpProtocol: 'icmp' })) }]],
    ['a machine without a public address', [BOX, ADMITTED, { 'Box.SubnetId': ref('PrivateA') }]],
    ['a web server that merely shares the VPC', [BOX]],
    ['a machine that the endpoint refuses', [BOX, TOLD, { ApiGroup: group(from('10.9.0.0/16', 443)) }]],
    ['an admitted machine behind a public load balancer', [BOX, ADMITTED, BEHIND_BALANCER]],
    [
      'a private App Runner service',
      [APP_RUNNER, ADMITTED, { 'Box.NetworkConfiguration.IngressConfiguration.IsPubliclyAccessible': false }],
    ],
    ['a node', [BOX, ADMITTED, { 'Box.UserData': '/etc/eks/bootstrap.sh prod' }]],
    ['a function whose URL asks for IAM', [FUNCTION, { 'Url.AuthType': 'AWS_IAM' }]],
  ])('passes %s', (_, changes) => {
    expect(relays(PRIVATE_EKS, ...changes)).toEqual([]);
  });
});

describe('guard-bypassed', () => {
  const FORWARD = { Type: 'forward', TargetGroupArn: ref('Tg') };
  const SIGN_IN = [{ Type: 'authenticate-cognito' }, FORWARD];
  const DENY = [{ Type: 'fixed-response' }];
  const GUARDED = { 'Listener.DefaultActions': SIGN_IN };
  const path = (...Values: string[]) => ({ Field: 'path-pattern', PathPatternConfig: { Values } });
  const host = (...Values: string[]) => ({ Field: 'host-header', Values });
  const SOURCE = { Field: 'source-ip', SourceIpConfig: { Values: ['44.10.20.8/32'] } };
  const rule = (Priority: number, Conditions: object[], Actions: object[] = [FORWARD]) => ({
    [`Rule${Priority}`]: resource('ElasticLoadBalancingV2::ListenerRule', {
      ListenerArn: ref('Listener'),
      Priority,
      Conditions,
      Actions,
    }),
  });
  const second = (range: string, target = 'Tg') => ({
    'LbGroup.SecurityGroupIngress.1': from(range, 80),
    Second: listener('HTTP', 80, {}, target),
  });

  test.each<[string, string[], Changes[]]>([
    ['a host name', ['warning Rule1'], [GUARDED, rule(1, [host('a.example.com')])]],
    ['a tree of paths', ['warning Rule1'], [GUARDED, rule(1, [path('/api/*')])]],
    ['one exact path', ['note Rule1'], [GUARDED, rule(1, [path('/version')])]],
    ['a health check and a webhook', [], [GUARDED, rule(1, [path('/healthz', '/api/webhook')])]],
    ['a rule with sign-in of its own', [], [GUARDED, rule(1, [host('a.example.com')], SIGN_IN)]],
    ['a rule for named sources', [], [GUARDED, rule(1, [SOURCE])]],
    ['a second listener', ['warning Second'], [GUARDED, second(OFFICE)]],
    ['a second listener for fewer clients', [], [GUARDED, second('44.10.20.8/32')]],
    [
      'a second group of the same targets',
      ['warning Second'],
      [GUARDED, second(OFFICE, 'Twin'), { Twin: targetGroup('HTTP', 8080) }],
    ],
    ['a group for another port', [], [GUARDED, second(OFFICE, 'Other'), { Other: targetGroup('HTTP', 9090) }]],
    ['a source condition that falls through', ['warning Listener'], [rule(1, [SOURCE, path('/admin/*')])]],
    ['a source condition and a refusal', [], [rule(1, [SOURCE, path('/admin/*')]), rule(2, [path('/admin/*')], DENY)]],
    ['sign-in for one part of a site', [], [rule(1, [path('/admin/*')], SIGN_IN)]],
    ['a rule that comes before it', ['warning Rule1'], [rule(1, [path('/*')]), rule(2, [path('/admin/*')], SIGN_IN)]],
  ])('%s gives %j', (_, expected, changes) => {
    const findings = found(changed(ALB, ...changes), 'guard-bypassed');
    expect(findings.map(({ severity, resource: id }) => `${severity} ${id}`)).toEqual(expected);
  });
});
