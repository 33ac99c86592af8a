import { found } from './findings';
import {
  accessEntry,
  att,
  changed,
  EKS,
  fromGroup,
  group,
  INTERNAL,
  NLB,
  PRIVATE,
  PRIVATE_EKS,
  ref,
  resource,
} from './templates';
import { checked } from '../../support/check';

describe('a client in the VPC that the private endpoint does not admit', () => {
  const project = (BuildSpec: string, Value?: object) =>
    resource('CodeBuild::Project', {
      ServiceRole: att('Role', 'Arn'),
      Source: { BuildSpec },
      Environment: { EnvironmentVariables: Value ? [{ Name: 'CLUSTER', Value }] : [] },
      VpcConfig: { Subnets: PRIVATE, SecurityGroupIds: [ref('ClientGroup')] },
    });
  const lambda = (Value: object) =>
    resource('Lambda::Function', {
      Environment: { Variables: { CLUSTER: Value } },
      VpcConfig: { SubnetIds: PRIVATE, SecurityGroupIds: [ref('ClientGroup')] },
    });
  const instance = resource('EC2::Instance', {
    SubnetId: ref('PrivateA'),
    SecurityGroupIds: [ref('ClientGroup')],
    IamInstanceProfile: ref('Profile'),
  });
  const Entry = accessEntry({ PrincipalArn: att('Role', 'Arn') });
  const Profile = resource('IAM::InstanceProfile', { Roles: [ref('Role')] });

  test.each([
    ['runs Helm with the name', 1, { Client: project('helm upgrade web .', ref('Cluster')) }],
    ['has an access entry', 1, { Client: project('make deploy'), Entry }],
    ['has an access entry through its profile', 1, { Client: instance, Entry, Profile }],
    ['has the address', 1, { Client: lambda(att('Cluster', 'Endpoint')) }],
    ['has only the name', 0, { Client: lambda(ref('Cluster')) }],
    ['runs kubectl for another cluster', 0, { Client: project('kubectl apply') }],
    ['is admitted after all', 0, { Client: project('make'), Entry, ApiGroup: group(fromGroup('ClientGroup', 443)) }],
  ])('and %s has %i warnings', (_, count, changes) => {
    const template = changed(EKS, { Role: resource('IAM::Role'), ClientGroup: group() }, changes);
    const warning = { severity: 'warning', message: expect.stringMatching(/^Client calls .* NAT address/) };
    expect(found(template, 'kubectl-locked-out')).toMatchObject(Array(count).fill(warning));
  });
});

describe('a part that is not read', () => {
  const call = (service: string, action: string, parameters: object) => ({
    Type: 'Custom::AWS',
    Properties: { Create: { service, action, parameters } },
  });
  const code = (Given: object) => ({ Type: 'Custom::Setup', Properties: { ServiceToken: 'arn:imported', Given } });
  const script = (BuildSpec: string) => resource('CodeBuild::Project', { Source: { BuildSpec } });
  const BALANCER = changed(NLB, INTERNAL);
  const name = ref('Cluster');
  const GroupId = att('Cluster', 'ClusterSecurityGroupId');
  const admit = 'authorizeSecurityGroupIngress';

  test.each([
    ['updates the cluster', 'unknown, not exact', PRIVATE_EKS, call('EKS', 'updateClusterConfig', { name })],
    ['updates some cluster', 'unknown, not exact', PRIVATE_EKS, call('EKS', 'updateClusterConfig', { name: 'a' })],
    ['has unknown rights', 'unknown, not exact', PRIVATE_EKS, code(name)],
    [
      'updates it second',
      'unknown, not exact',
      PRIVATE_EKS,
      script('aws ec2 create-route\naws eks update-cluster-config'),
    ],
    ['reads the cluster', 'private, exact', PRIVATE_EKS, call('EKS', 'describeCluster', { name })],
    ['adds an access entry', 'private, exact', PRIVATE_EKS, call('EKS', 'createAccessEntry', { name })],
    ['changes a load balancer', 'private, exact', PRIVATE_EKS, call('ELBv2', 'setSubnets', {})],
    ["is given the cluster's own group", 'private, not exact', PRIVATE_EKS, call('EC2', admit, { GroupId })],
    ['is given another group', 'private, not exact', PRIVATE_EKS, call('EC2', admit, { GroupId: ref('ApiGroup') })],
    ['sets groups', 'unknown, not exact', BALANCER, call('ELBv2', 'setSecurityGroups', { Arn: ref('Lb') })],
    ['changes a listener', 'unknown, not exact', BALANCER, call('ELBv2', 'modifyListener', { Arn: ref('Listener') })],
    ['registers targets', 'private, exact', BALANCER, call('ELBv2', 'registerTargets', { Arn: ref('Tg') })],
  ])('and %s leaves the endpoint %s', (_, expected, base, Part) => {
    const [{ exposure, unknowns }] = checked(changed(base, { Part })).endpoints;
    expect(`${exposure}, ${unknowns.length > 0 ? 'not exact' : 'exact'}`).toBe(expected);
  });
});
