import { App, CfnParameter, CfnResource, Fn, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { Access, Allowlist, RestrictedEksCluster } from '../../src';

const OFFICE = '44.10.20.0/24';

test('a source that is added to a cluster\'s or a Service\'s own list stops the synthesis, and one of its access does not', () => {
  const stack = new Stack(new App(), 'Stack');
  const vpc = new ec2.Vpc(stack, 'Vpc');
  const token = new CfnParameter(stack, 'Partner', { default: '45.1.0.0/24' }).valueAsString;
  const access = Access.internetFrom(Allowlist.of(OFFICE, token));
  const cluster = (id: string, PublicAccessCidrs?: string[]) => {
    const made = new RestrictedEksCluster(stack, id, {
      vpc,
      access,
      version: eks.KubernetesVersion.V1_35,
      kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(stack, `${id}Layer`, 'arn:aws:lambda:eu-west-1:111122223333:layer:kubectl:1'),
      administrators: [iam.Role.fromRoleName(stack, `${id}Admin`, 'Admin')],
    });
    if (PublicAccessCidrs) (made.node.defaultChild as CfnResource).addPropertyOverride('ResourcesVpcConfig', { PublicAccessCidrs });
    return made;
  };
  const kept = cluster('Kept');
  cluster('Narrowed', ['44.10.20.0/25', token]);
  cluster('Widened', ['44.10.0.0/16', token]);
  cluster('Imported', [OFFICE, token, Fn.importValue('Range')]);
  const patches = {
    kept: { metadata: { labels: { team: 'web' } } },
    widened: { spec: { loadBalancerSourceRanges: ['44.10.0.0/16', token] } },
  };
  for (const [name, applyPatch] of Object.entries(patches)) {
    kept.addService(name, { name, access, selector: { app: name }, ports: [{ port: 80 }] });
    new eks.KubernetesPatch(stack, `${name}-patch`, { cluster: kept, resourceName: `service/${name}`, applyPatch, restorePatch: {} });
  }

  const printed = jest.spyOn(console, 'error').mockImplementation(() => {});
  let report = '';
  try {
    App.of(stack)!.synth();
  } catch (error) {
    report = `${error} ${printed.mock.calls.flat()}`;
  }
  printed.mockRestore();
  expect([...report.matchAll(/(\w+): It admits /g)].map(([, name]) => name).sort()).toEqual(['Imported', 'Widened', 'widened']);
});
