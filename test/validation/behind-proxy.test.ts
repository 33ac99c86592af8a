import * as cloudfront from 'aws-cdk-lib/aws-cloudfront';
import * as origins from 'aws-cdk-lib/aws-cloudfront-origins';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Perimeter } from '../../src';
import { expectRefusal } from '../support/refusal';
import { stackWithVpc } from '../support/stacks';

function assertBlocked(hasDistribution) {
  const { stack, vpc } = stackWithVpc();
  const alb = new elbv2.ApplicationLoadBalancer(stack, 'Alb', { vpc });
  alb.addListener('Http', { port: 80, open: false, defaultAction: elbv2.ListenerAction.fixedResponse(200) });
  alb.connections.allowFrom(ec2.Peer.ipv4(vpc.vpcCidrBlock), ec2.Port.HTTP);
  if (hasDistribution) {
    const origin = origins.VpcOrigin.withApplicationLoadBalancer(alb);
    new cloudfront.Distribution(stack, 'Site', { defaultBehavior: { origin } });
  }
  Perimeter.fromStack(stack).assertBlocked(alb, { source: '44.10.20.1' });
}

test('an internal load balancer is blocked from the internet, but not behind a CloudFront VPC origin', () => {
  expect(() => assertBlocked(false)).not.toThrow();
  expectRefusal(() => assertBlocked(true), 'assertion-failed', 'Site');
});
