import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { Access, RestrictedEksCluster, RestrictedEksClusterProps } from '../../src';
import { stackWithVpc } from '../support/stacks';

export const VERSION = eks.KubernetesVersion.V1_35;
export const ISOLATED = { subnetConfiguration: [{ name: 'Isolated', subnetType: ec2.SubnetType.PRIVATE_ISOLATED }] };

export const layer = (stack: Stack, id = 'Layer') =>
  lambda.LayerVersion.fromLayerVersionArn(stack, id, `arn:aws:lambda:eu-west-1:123456789012:layer:${id}:1`);

/** Imported layers, so that no test copies the AWS CLI. */
export const handler = (stack: Stack) => ({
  kubectlLayer: layer(stack, 'Kubectl'),
  awscliLayer: layer(stack, 'AwsCli'),
});

type Props = Partial<RestrictedEksClusterProps>;

export function newCluster(
  props: Props | ((stack: Stack, vpc: ec2.IVpc) => Props) = {},
  { stack, vpc }: { stack: Stack; vpc: ec2.IVpc } = stackWithVpc(),
) {
  const cluster = new RestrictedEksCluster(stack, 'Cluster', {
    vpc,
    version: VERSION,
    access: Access.vpcOnly(),
    administrators: [new iam.ArnPrincipal('arn:aws:iam::123456789012:role/Admin')],
    ...(typeof props === 'function' ? props(stack, vpc) : props),
  });
  return { stack, vpc, cluster };
}

export function resourcesOf(stack: Stack): Record<string, any> {
  return Template.fromStack(stack).toJSON().Resources;
}

export function propertiesOf(resources: Record<string, any>, type: string): any[] {
  return Object.values(resources)
    .filter(({ Type }) => Type === type)
    .map(({ Properties }) => Properties);
}

export function warningsOf(stack: Stack) {
  return stack.node
    .findAll()
    .flatMap(({ node }) => node.metadata)
    .filter(({ type }) => type === 'aws:cdk:warning')
    .map(({ data }) => data)
    .join('\n');
}
