import { found } from './findings';
import {
  ALB,
  att,
  changed,
  EKS,
  from,
  fromGroup,
  group,
  ISOLATED,
  OFFICE,
  PRIVATE,
  ref,
  resource,
  VPC_CONFIG,
} from './templates';
import { gateway } from '../kubernetes/manifests';

const OWN_GROUP = changed(EKS, {
  'Nodes.LaunchTemplate': { Id: ref('Launch') },
  Launch: resource('EC2::LaunchTemplate', { LaunchTemplateData: { SecurityGroupIds: [ref('NodeGroup')] } }),
  NodeGroup: group(fromGroup('ApiGroup', 443), fromGroup('ApiGroup', 10250)),
  ApiRule: resource('EC2::SecurityGroupIngress', { GroupId: ref('ApiGroup'), ...fromGroup('NodeGroup', 443) }),
});
const admit = (source: string, port: number, ToPort = port) => ({
  'NodeGroup.SecurityGroupIngress.2': { ...fromGroup(source, port), ToPort },
});
const admitVpc = (port: number) => ({ 'NodeGroup.SecurityGroupIngress.2': from('10.0.0.0/16', port) });
const inCluster = (type: string, properties: object) => ({
  Type: `Custom::AWSCDK-EKS-${type}`,
  Properties: { ClusterName: ref('Cluster'), ...properties },
});
const chart = (Chart: string, values?: object) => ({
  Chart: inCluster('HelmChart', { Chart, Values: values && JSON.stringify(values) }),
});
const apply = (...objects: object[]) => ({
  Objects: inCluster('KubernetesResource', { Manifest: { 'Fn::Sub': JSON.stringify(objects) } }),
});
const service = (port: object, annotations = {}, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'app', annotations },
  spec: { ports: [port], ...spec },
});
const messages = (template: object, rule: string) =>
  found(template, rule).map(({ severity, message }) => `${severity}: ${message}`);
const matching = (fragment?: string) => (fragment ? [expect.stringContaining(fragment)] : []);

describe('the control plane to webhooks', () => {
  const metadata = { name: 'check' };
  const hook = (kind: string) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata,
    webhooks: [{ name: 'a', clientConfig: { service: { name: 'app' } } }],
  });
  const aggregated = {
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata,
    spec: { service: { name: 'app', port: 8443 } },
  };

  test.each([
    ['a chart', chart('aws-load-balancer-controller'), 'TCP port 9443'],
    ['a chart with its repository', chart('istio/istiod'), 'TCP port 15017'],
    ['a chart, with a rule', { ...chart('istiod'), ...admit('ApiGroup', 1025, 65535) }, undefined],
    [
      'a chart, on nodes with the cluster security group',
      { ...chart('istiod'), 'Nodes.LaunchTemplate': undefined },
      undefined,
    ],
    [
      'a webhook that is moved to an open port',
      chart('aws-load-balancer-controller', { webhookBindPort: 443 }),
      undefined,
    ],
    [
      'a webhook that is moved to a closed port',
      chart('cert-manager', { webhook: { securePort: 10260 } }),
      'TCP port 10260',
    ],
    [
      'a webhook that is off',
      chart('ingress-nginx', { controller: { admissionWebhooks: { enabled: false } } }),
      undefined,
    ],
    ['values that are unknown', { ...chart('ingress-nginx'), 'Chart.Values': ref('Open') }, undefined],
    [
      'a validating webhook',
      apply(hook('ValidatingWebhookConfiguration'), service({ port: 443, targetPort: 8001 })),
      'TCP port 8001',
    ],
    [
      'a mutating webhook',
      apply(hook('MutatingWebhookConfiguration'), service({ port: 443, targetPort: 8001 })),
      'TCP port 8001',
    ],
    [
      'a port that only pods resolve',
      apply(hook('MutatingWebhookConfiguration'), service({ port: 443, targetPort: 'https' })),
      undefined,
    ],
    ['an aggregated API', apply(aggregated, service({ port: 8443 })), 'TCP port 8443'],
  ])('%s', (_, changes, fragment) => {
    expect(messages(changed(OWN_GROUP, changes), 'webhook-unreachable')).toEqual(matching(fragment));
  });
});

describe('nodes to VPC endpoints', () => {
  const endpoint = (name: string, rest = {}) => ({
    EndpointGroup: group(from('10.0.2.0/24', 443)),
    Endpoint: resource('EC2::VPCEndpoint', {
      VpcId: ref('Vpc'),
      VpcEndpointType: 'Interface',
      ServiceName: `com.amazonaws.eu-west-1.${name}`,
      PrivateDnsEnabled: true,
      SubnetIds: ISOLATED,
      SecurityGroupIds: [ref('EndpointGroup')],
      ...rest,
    }),
  });
  const outside = ['subnet-1', 'subnet-2'];

  test.each([
    ['one of two subnets is admitted', endpoint('ecr.dkr'), 'cannot call ecr.dkr'],
    ['the VPC is admitted', { ...endpoint('ecr.dkr'), EndpointGroup: group(from('10.0.0.0/16', 443)) }, undefined],
    ['it has the default group', endpoint('sts', { SecurityGroupIds: undefined }), 'DefaultSecurityGroup'],
    ['private DNS is off', endpoint('ec2', { PrivateDnsEnabled: false }), undefined],
    ['the cluster does not need it', endpoint('secretsmanager'), undefined],
    ['only a controller needs it', endpoint('elasticloadbalancing'), undefined],
    [
      'that controller is installed',
      { ...endpoint('elasticloadbalancing'), ...chart('aws-load-balancer-controller') },
      'elasticloadbalancing',
    ],
    [
      'Auto Mode runs the nodes',
      { ...endpoint('ec2'), Nodes: undefined, 'Cluster.ComputeConfig': { Enabled: true, NodePools: ['system'] } },
      "Auto Mode's nodes",
    ],
    [
      'Fargate does not call it',
      { ...endpoint('ec2'), Nodes: resource('EKS::FargateProfile', { ClusterName: ref('Cluster'), Subnets: PRIVATE }) },
      undefined,
    ],
    [
      'the VPC is not in the input',
      {
        ...endpoint('ec2', { VpcId: 'vpc-1', SubnetIds: outside }),
        EndpointGroup: group(),
        'Nodes.Subnets': outside,
        [`${VPC_CONFIG}.SubnetIds`]: outside,
      },
      'cannot call ec2',
    ],
    [
      'it is in another VPC',
      { ...endpoint('ec2', { VpcId: 'vpc-1', SubnetIds: outside }), EndpointGroup: group() },
      undefined,
    ],
  ])('%s', (_, changes, fragment) => {
    expect(messages(changed(EKS, changes), 'vpc-endpoint-blocked')).toEqual(matching(fragment));
  });
});

describe('a load balancer to its pods', () => {
  const base = changed(OWN_GROUP, chart('aws-load-balancer-controller'), { LbGroup: group(from(OFFICE, 80)) });
  const prefixed = (prefix: string, values: object) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [prefix + key, value]));
  const OWN = { 'security-groups': '${LbGroup}' };
  const MANAGED = { ...OWN, 'manage-backend-security-group-rules': 'true' };
  const PORT = { port: 80, targetPort: 8080 };
  const nlb = (settings: object) =>
    apply(
      service(
        PORT,
        prefixed('service.beta.kubernetes.io/aws-load-balancer-', { 'nlb-target-type': 'ip', ...settings }),
        { type: 'LoadBalancer', loadBalancerClass: 'service.k8s.aws/nlb' },
      ),
    );
  const ingress = (settings: object, name = 'web') => ({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, annotations: prefixed('alb.ingress.kubernetes.io/', settings) },
    spec: { ingressClassName: 'alb', defaultBackend: { service: { name: 'app', port: { number: 80 } } } },
  });
  const { Lb, Listener, Tg } = ALB.Resources;
  const bound = (rest = {}) => ({
    Lb,
    Listener,
    Tg,
    'Tg.TargetType': 'ip',
    'Tg.Targets': undefined,
    ...apply(service(PORT), {
      apiVersion: 'elbv2.k8s.aws/v1beta1',
      kind: 'TargetGroupBinding',
      metadata: { name: 'app' },
      spec: { targetGroupARN: '${Tg}', serviceRef: { name: 'app', port: 80 }, ...rest },
    }),
  });
  const ownGateway = (rest = {}) => apply(...gateway({ securityGroups: ['${LbGroup}'], ...rest }));
  const nodeGroups = (...groups: object[]) => ({
    'Launch.LaunchTemplateData.SecurityGroupIds': [ref('NodeGroup'), ...groups],
  });
  const TAGGED = { 'NodeGroup.Tags': [{ Key: { 'Fn::Sub': 'kubernetes.io/cluster/${Cluster}' }, Value: 'owned' }] };
  const CLUSTER_GROUP = att('Cluster', 'ClusterSecurityGroupId');

  test.each([
    ["a Service with the controller's group", nlb({}), undefined],
    ['a Service with its own group', nlb(OWN), 'TCP port 8080'],
    ["one with a rule for the listener's port", { ...nlb(OWN), ...admit('LbGroup', 80) }, 'TCP port 8080'],
    ["one with a rule for the pods' port", { ...nlb(OWN), ...admit('LbGroup', 8080) }, undefined],
    ["one with a rule in the pods' own group", { ...nlb(OWN), PodGroup: group(fromGroup('LbGroup', 8080)) }, undefined],
    [
      'one with instance targets',
      { ...nlb({ ...OWN, 'nlb-target-type': 'instance' }), ...admit('LbGroup', 8080) },
      'TCP port 30000',
    ],
    ['one that asks for the rule', nlb(MANAGED), undefined],
    [
      'one whose controller always writes it',
      { ...nlb(OWN), ...chart('aws-load-balancer-controller', { enableManageBackendSecurityGroupRules: true }) },
      undefined,
    ],
    ['one whose nodes are elsewhere', { ...nlb(OWN), Nodes: undefined }, 'note: It names'],
    ['an Ingress with its own group', apply(ingress(OWN), service(PORT)), 'TCP port 8080'],
    ['one whose Service is elsewhere', apply(ingress(OWN)), 'warning: Traffic cannot'],
    [
      'one with a rule for node ports',
      { ...apply(ingress(OWN), service(PORT)), ...admit('LbGroup', 30000, 32767) },
      undefined,
    ],
    [
      'one whose group asks for the rule',
      apply(ingress({ ...OWN, 'group.name': 'g' }), ingress({ ...MANAGED, 'group.name': 'g' }, 'other')),
      undefined,
    ],
    ['one whose nodes admit the VPC only on 443', { ...apply(ingress(OWN)), ...admitVpc(443) }, 'likely to use'],
    ['one whose nodes admit the VPC on another port', { ...apply(ingress(OWN)), ...admitVpc(3000) }, undefined],
    ['one whose nodes admit its group on 443', { ...apply(ingress(OWN)), ...admit('LbGroup', 443) }, undefined],
    ['a Gateway with its own group', ownGateway(), 'LoadBalancerConfiguration/own is not true'],
    ['one whose nodes admit that group', { ...ownGateway(), ...admit('LbGroup', 8080) }, undefined],
    ['one that asks for the rule too', ownGateway({ manageBackendSecurityGroupRules: true }), undefined],
    ['a binding', bound(), 'spec.networking is not set'],
    ['a binding with a rule', { ...bound(), ...admit('LbGroup', 8080) }, undefined],
    ['a binding with networking', bound({ networking: { ingress: [] } }), undefined],
    ['nodes with two tagged groups', { ...nlb({}), ...nodeGroups(CLUSTER_GROUP), ...TAGGED }, 'all have the tag'],
    ['nodes with two groups and no tag', { ...nlb({}), ...nodeGroups(ref('LbGroup')) }, 'none of'],
    ['nodes with one tagged group of two', { ...nlb({}), ...nodeGroups(CLUSTER_GROUP) }, undefined],
    ['nodes with a group from elsewhere', { ...nlb({}), ...nodeGroups(ref('Open')) }, undefined],
  ])('%s', (_, changes, fragment) => {
    expect(messages(changed(base, changes), 'pods-unreachable')).toEqual(matching(fragment));
  });
});

test("the extra group that undoes a Service's source ranges is named", () => {
  const annotations = { 'service.beta.kubernetes.io/aws-load-balancer-extra-security-groups': '${Extra}' };
  const web = service({ port: 443 }, annotations, { type: 'LoadBalancer', loadBalancerSourceRanges: [OFFICE] });
  const template = changed(EKS, { Extra: group(from('0.0.0.0/0', 443)) }, apply(web));
  expect(messages(template, 'open-to-internet')).toEqual(matching('a rule admits 0.0.0.0/0 in Extra'));
});
