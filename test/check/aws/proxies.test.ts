import {
  App,
  aws_apigateway as apigateway,
  aws_apigatewayv2 as apigatewayv2,
  aws_apigatewayv2_integrations as integrations,
  aws_cloudfront as cloudfront,
  aws_cloudfront_origins as origins,
  aws_ec2 as ec2,
  aws_elasticloadbalancingv2 as elbv2,
  Stack,
} from 'aws-cdk-lib';
import { found } from './findings';
import { ALB, att, changed, from, group, listener, maybe, PRIVATE, ref, resource, targetGroup } from './templates';
import { checked } from '../../support/check';

const INTERNAL = changed(ALB, {
  'Lb.Scheme': 'internal',
  'Lb.Subnets': PRIVATE,
  LbGroup: group(from('10.0.0.0/16', 443)),
});
const DNS_NAME = att('Lb', 'DNSName');
const URL = { 'Fn::Sub': 'https://${Lb.DNSName}/' };

const vpcOrigin = (rest: object = {}) => ({
  Origin: resource('CloudFront::VpcOrigin', { VpcOriginEndpointConfig: { Arn: ref('Lb'), ...rest } }),
});
const distribution = (origin: object, Enabled = true) => ({
  Site: resource('CloudFront::Distribution', {
    DistributionConfig: { Enabled, Origins: [{ DomainName: DNS_NAME, ...origin }] },
  }),
});
const THROUGH_ORIGIN = { VpcOriginConfig: { VpcOriginId: att('Origin', 'Id') } };
const restApi = (type: string, Integration: object) => ({
  Api: resource('ApiGateway::RestApi', { EndpointConfiguration: { Types: [type] } }),
  Method: resource('ApiGateway::Method', { RestApiId: ref('Api'), Integration }),
});
const LINK = { Link: resource('ApiGateway::VpcLink', { TargetArns: [ref('Lb')] }) };
const THROUGH_LINK = { ConnectionType: 'VPC_LINK', ConnectionId: ref('Link'), Uri: URL };
const integration = (IntegrationUri: unknown) => ({
  Route: resource('ApiGatewayV2::Integration', { ConnectionType: 'VPC_LINK', IntegrationUri }),
});

function outcome(template: object) {
  const { endpoints, findings } = checked(template);
  const { exposure } = endpoints.find(({ subject, port }) => subject.id === 'Lb' && port === 443)!;
  const own = findings.filter(({ subject }) => subject.id === 'Lb');
  return [exposure, ...own.map(({ rule, related }) => (rule === 'proxy-in-front' ? related[0].id : rule))];
}

test.each([
  ['a distribution', { ...vpcOrigin(), ...distribution(THROUGH_ORIGIN) }, ['unknown', 'Site']],
  ['a VPC origin alone', vpcOrigin(), ['unknown', 'Origin']],
  ['a VPC origin under a condition', vpcOrigin({ Arn: maybe(ref('Lb')) }), ['unknown', 'Origin']],
  ['a VPC origin from elsewhere', distribution({ VpcOriginConfig: { VpcOriginId: 'vo_1' } }), ['unknown', 'Site']],
  ['a distribution that is off', { ...vpcOrigin(), ...distribution(THROUGH_ORIGIN, false) }, ['private']],
  ['a VPC origin for another port', vpcOrigin({ OriginProtocolPolicy: 'http-only' }), ['private']],
  ['an origin that calls public addresses', distribution({ CustomOriginConfig: {} }), ['private']],
  ['a REST API', { ...LINK, ...restApi('REGIONAL', THROUGH_LINK) }, ['unknown', 'Api']],
  ['a private REST API', { ...LINK, ...restApi('PRIVATE', THROUGH_LINK) }, ['private']],
  ['a REST API that names it as its target', restApi('EDGE', { IntegrationTarget: ref('Lb') }), ['unknown', 'Api']],
  ['a REST API without a link', restApi('EDGE', { Uri: URL }), ['private']],
  ['an HTTP API', integration(ref('Listener')), ['unknown', 'Route']],
  [
    'an OpenAPI document',
    {
      Api: resource('Serverless::Api', {
        DefinitionBody: { paths: { '/': { any: { connectionType: 'vpc_link', uri: URL } } } },
      }),
    },
    ['unknown', 'Api'],
  ],
  [
    'a Network Load Balancer with a link',
    {
      Front: resource('ElasticLoadBalancingV2::LoadBalancer', {
        Type: 'network',
        Scheme: 'internal',
        Subnets: PRIVATE,
      }),
      FrontTg: targetGroup('TCP', 443, { TargetType: 'alb', Targets: [{ Id: ref('Lb') }] }),
      FrontListener: listener('TCP', 443, { LoadBalancerArn: ref('Front') }, 'FrontTg'),
      Link: resource('ApiGateway::VpcLink', { TargetArns: [ref('Front')] }),
    },
    ['unknown', 'Link'],
  ],
  [
    'Verified Access',
    { Door: resource('EC2::VerifiedAccessEndpoint', { LoadBalancerOptions: { LoadBalancerArn: ref('Lb') } }) },
    ['private', 'Door'],
  ],
  [
    'a type of next year',
    { Tunnel: { Type: 'AWS::Acme::Tunnel', Properties: { To: { 'Fn::Select': [0, { 'Fn::Split': ['.', URL] }] } } } },
    ['private', 'Tunnel'],
  ],
  [
    'a record, an alarm and a web ACL',
    {
      Record: resource('Route53::RecordSet', { AliasTarget: { DNSName: DNS_NAME } }),
      Alarm: resource('CloudWatch::Alarm', { Dimensions: [{ Value: att('Lb', 'LoadBalancerFullName') }] }),
      Guard: resource('WAFv2::WebACLAssociation', { ResourceArn: ref('Lb') }),
    },
    ['private'],
  ],
])('an internal load balancer with %s', (_, changes, expected) => {
  expect(outcome(changed(INTERNAL, changes))).toEqual(expected);
});

test('an integration reaches only the listener that it names', () => {
  const template = changed(INTERNAL, { Second: listener('HTTP', 80) }, integration(ref('Second')));
  expect(checked(template).endpoints.map(({ port, exposure }) => [port, exposure])).toEqual([
    [443, 'private'],
    [80, 'unknown'],
  ]);
});

test('a proxy adds nothing to a load balancer that everyone can reach', () => {
  expect(outcome(changed(ALB, { LbGroup: group(from('0.0.0.0/0', 443)) }, LINK))).toEqual([
    'internet',
    'open-to-internet',
  ]);
});

test.each([
  [ref('Open'), ['Route']],
  ['arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/net/k8s-shop/1/2', ['Route']],
  ['arn:aws:servicediscovery:eu-west-1:123456789012:service/srv-1', []],
])('a link to %j leaves %j not read', (uri, expected) => {
  expect(found(changed(INTERNAL, integration(uri)), 'not-read').map((finding) => finding.resource)).toEqual(expected);
});

test("CDK's own proxies are found from another stack", () => {
  const app = new App();
  const inner = new Stack(app, 'Inner');
  const vpc = new ec2.Vpc(inner, 'Vpc');
  const alb = new elbv2.ApplicationLoadBalancer(inner, 'Alb', { vpc });
  const http = alb.addListener('Http', { port: 80, defaultAction: elbv2.ListenerAction.fixedResponse(200) });
  const nlb = new elbv2.NetworkLoadBalancer(inner, 'Nlb', { vpc });

  const edge = new Stack(app, 'Edge');
  new cloudfront.Distribution(edge, 'Site', {
    defaultBehavior: { origin: origins.VpcOrigin.withApplicationLoadBalancer(alb) },
  });
  new apigatewayv2.HttpApi(edge, 'Http', { defaultIntegration: new integrations.HttpAlbIntegration('Alb', http) });
  const vpcLink = new apigateway.VpcLink(edge, 'Link', { targets: [nlb] });
  new apigateway.RestApi(edge, 'Rest').root.addMethod(
    'ANY',
    new apigateway.Integration({
      type: apigateway.IntegrationType.HTTP_PROXY,
      integrationHttpMethod: 'ANY',
      options: { vpcLink },
    }),
  );

  const findings = checked(app).findings.filter(({ rule }) => rule === 'proxy-in-front');
  expect(findings.map(({ subject, related }) => `${related[0].id} > ${subject.id}`).sort()).toEqual([
    'Edge/Http > Inner/Alb',
    'Edge/Rest > Inner/Nlb',
    'Edge/Site > Inner/Alb',
  ]);
});
