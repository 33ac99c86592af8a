import {
  ALB,
  att,
  changed,
  from,
  group,
  INTERNAL,
  listener,
  NLB,
  OFFICE,
  PRIVATE,
  PUBLIC,
  ref,
  resource,
  targetGroup,
} from './templates';
import { tracePath } from '../../../src/check/reach/trace';
import { AddressSet, parseCidr } from '../../../src/core/addresses';
import { checked } from '../../support/check';

const INTERNAL_ALB = changed(ALB, {
  'Lb.Scheme': 'internal',
  'Lb.Subnets': PRIVATE,
  LbGroup: group(from('0.0.0.0/0', 443)),
});
const INTERNAL_NLB = changed(NLB, INTERNAL);

const accelerator = (port: number, ClientIPPreservationEnabled?: boolean) => ({
  Accelerator: resource('GlobalAccelerator::Accelerator'),
  Ports: resource('GlobalAccelerator::Listener', {
    AcceleratorArn: att('Accelerator', 'AcceleratorArn'),
    PortRanges: [{ FromPort: port, ToPort: port }],
  }),
  Edge: resource('GlobalAccelerator::EndpointGroup', {
    ListenerArn: att('Ports', 'ListenerArn'),
    EndpointConfigurations: [{ EndpointId: ref('Lb'), ClientIPPreservationEnabled }],
  }),
});
const FRONT = {
  Front: resource('ElasticLoadBalancingV2::LoadBalancer', { Type: 'network', Subnets: PUBLIC }),
  FrontTg: targetGroup('TCP', 443, { TargetType: 'alb', Targets: [{ Id: ref('Lb') }] }),
  FrontListener: listener('TCP', 443, { LoadBalancerArn: ref('Front') }, 'FrontTg'),
};
const moved = (ListenerPort: number, EndpointPort: number) => ({
  'Edge.PortOverrides': [{ ListenerPort, EndpointPort }],
});

test.each([
  ['an accelerator', 'internet', 'reachable', changed(INTERNAL_ALB, accelerator(443))],
  [
    'an accelerator and an allowlist',
    'allowlist',
    'blocked',
    changed(INTERNAL_ALB, accelerator(443), { LbGroup: group(from(OFFICE, 443)) }),
  ],
  ['an accelerator for another port', 'private', 'blocked', changed(INTERNAL_ALB, accelerator(80))],
  ['a port that is moved to it', 'internet', 'reachable', changed(INTERNAL_ALB, accelerator(80), moved(80, 443))],
  ['a port that is moved away', 'private', 'blocked', changed(INTERNAL_ALB, accelerator(443), moved(443, 80))],
  [
    'an accelerator that is off',
    'private',
    'blocked',
    changed(INTERNAL_ALB, accelerator(443), { 'Accelerator.Enabled': false }),
  ],
  [
    'an accelerator that may not exist',
    'unknown',
    'unknown',
    changed(INTERNAL_ALB, accelerator(443), { 'Edge.Condition': 'Maybe' }),
  ],
  ['an accelerator that hides clients', 'unknown', 'unknown', changed(INTERNAL_NLB, accelerator(6443, false))],
  ['an accelerator that shows them', 'private', 'blocked', changed(INTERNAL_NLB, accelerator(6443, true))],
  [
    'an accelerator, with no group',
    'internet',
    'partial',
    changed(INTERNAL_NLB, accelerator(6443), { 'Lb.SecurityGroups': undefined }),
  ],
  ['a public Network Load Balancer', 'internet', 'reachable', changed(INTERNAL_ALB, FRONT)],
  [
    'one with an allowlist',
    'allowlist',
    'blocked',
    changed(INTERNAL_ALB, FRONT, { FrontGroup: group(from(OFFICE, 443)), 'Front.SecurityGroups': [ref('FrontGroup')] }),
  ],
  ['an internal one', 'private', 'blocked', changed(INTERNAL_ALB, FRONT, { 'Front.Scheme': 'internal' })],
  ['one for another port', 'private', 'blocked', changed(INTERNAL_ALB, FRONT, { 'FrontTg.Port': 80 })],
])('an internal load balancer behind %s is %s', (_, exposure, verdict, template) => {
  const { endpoints } = checked(template);
  const endpoint = endpoints.find(({ subject }) => subject.id === 'Lb')!;
  const trace = tracePath(endpoint, { addresses: AddressSet.of([parseCidr('8.8.8.8/32', 'test')]) });
  expect([endpoint.exposure, trace.verdict]).toEqual([exposure, verdict]);
});

test.each([
  ['more-open-than-declared', accelerator(6443, true)],
  [
    'open-endpoint-service',
    {
      Shared: resource('EC2::VPCEndpointService', { AcceptanceRequired: false, NetworkLoadBalancerArns: [ref('Lb')] }),
      Allowed: resource('EC2::VPCEndpointServicePermissions', { ServiceId: ref('Shared'), AllowedPrincipals: ['*'] }),
    },
  ],
])('%s is an error of the private construct that something else opens', (rule, changes) => {
  const template = changed(INTERNAL_NLB, changes);
  template.Resources.Lb.Metadata = { 'cdk-kube-perimeter:access': 'private' };
  expect(checked(template).findings).toMatchObject([{ rule, severity: 'error', subject: { id: 'Lb' } }]);
});
