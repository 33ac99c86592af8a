import { App, aws_eks as eks, aws_iam as iam, aws_lambda as lambda, Stack } from 'aws-cdk-lib';
import { awsAuth } from './aws-auth-cases';
import { findingsIn } from '../../support/check';

const LAYER = 'arn:aws:lambda:eu-west-1:444455556666:layer:kubectl:1';

test('in a real CDK app, only the clusters with a mistake in aws-auth are reported', () => {
  const app = new App();
  const cluster = (name, props = {}) =>
    new eks.Cluster(new Stack(app, name), 'Cluster', {
      version: eks.KubernetesVersion.V1_32,
      kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(app.node.findChild(name), 'Kubectl', LAYER),
      ...props,
    });
  const role = (scope, path?) => new iam.Role(scope, 'Admin', { path, assumedBy: new iam.AccountRootPrincipal() });

  const sound = cluster('Sound');
  sound.awsAuth.addMastersRole(role(sound));
  sound.awsAuth.addMastersRole(iam.Role.fromRoleName(sound, 'Named', 'operator'));
  sound.addFargateProfile('Jobs', { selectors: [{ namespace: 'jobs' }] });

  const withPath = cluster('Path');
  withPath.awsAuth.addMastersRole(role(withPath, '/people/'));

  const twice = cluster('Twice');
  new eks.AwsAuth(twice, 'Second', { cluster: twice }).addMastersRole(role(twice));

  const patched = cluster('Patched', { authenticationMode: eks.AuthenticationMode.API_AND_CONFIG_MAP });
  new eks.KubernetesPatch(patched, 'Patch', {
    cluster: patched,
    resourceName: 'configmap/aws-auth',
    resourceNamespace: 'kube-system',
    applyPatch: { data: { mapRoles: `- rolearn: ${role(patched).roleArn}\n  groups: [view]` } },
    restorePatch: {},
  });

  cluster('Unread', { authenticationMode: eks.AuthenticationMode.API }).addManifest(
    'Auth',
    awsAuth({ mapUsers: '[]' }),
  );

  const found = findingsIn(app).filter(({ rule }) => rule.startsWith('aws-auth'));
  expect(found.map(({ resource, message }) => `${resource.split('/')[0]}: ${message}`).sort()).toEqual([
    expect.stringMatching(/^Patched: .* also sets data.mapRoles/),
    expect.stringMatching(/^Path: .* has the path "\/people\/"/),
    expect.stringMatching(/^Twice: .* also sets data.mapRoles/),
    expect.stringMatching(/^Twice: .* leaves out the node role .*NodeGroupRole/),
    expect.stringMatching(/^Unread: .* is API/),
  ]);
});
