import { App, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { scratchFolder } from './scratch';

export const ENV = { account: '123456789012', region: 'eu-west-1' };

export function newStack(context: Record<string, unknown> = {}) {
  return new Stack(new App({ context, outdir: scratchFolder(), analyticsReporting: false }), 'Stack', { env: ENV });
}

/** A stack with a VPC of public and private subnets in two zones. */
export function stackWithVpc(props: ec2.VpcProps = {}, context: Record<string, unknown> = {}) {
  const stack = newStack(context);
  return { stack, vpc: new ec2.Vpc(stack, 'Vpc', { maxAzs: 2, restrictDefaultSecurityGroup: false, ...props }) };
}

/** Context that turns every boolean CDK feature flag on, or off. */
export function featureFlags(on: boolean) {
  const recommended = jest.requireActual('aws-cdk-lib/recommended-feature-flags.json');
  return Object.fromEntries(
    Object.entries(recommended)
      .filter(([, value]) => typeof value === 'boolean')
      .map(([flag]) => [flag, on]),
  );
}
