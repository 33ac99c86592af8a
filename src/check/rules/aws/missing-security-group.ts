import { through } from '../../model/aws/gate';
import { Rule } from '../rule';

export const missingSecurityGroup: Rule = {
  id: 'missing-security-group',
  group: 'Exposed',
  severity: 'error',
  summary: 'A Network Load Balancer has no security group.',
  explanation:
    'It accepts every client that can route to it, and it can never be given a group later. CDK creates one without a group unless ' +
    'you pass one or set the flag `@aws-cdk/aws-elasticloadbalancingv2:networkLoadBalancerWithSecurityGroupByDefault`; calls on its ' +
    '`connections` then do nothing.\n\nThis is an error where the load balancer is internet-facing and no target whose groups could filter ' +
    'clients is in the input, and a warning otherwise. One that is surely open is reported as `open-to-internet` instead.',
  remedy: 'Create a new load balancer with a security group, under a new logical ID, and move clients to it.',
  *check({ aws }) {
    const open = new Set(
      aws.endpoints.filter(({ exposure }) => exposure === 'internet').map(({ balancer }) => balancer),
    );
    const routed = new Set(
      aws.endpoints
        .filter(
          ({ balancer, listener, paths }) =>
            balancer?.groups.length === 0 && !listener?.doubt && !through(paths.outer).possible.isEmpty,
        )
        .filter(({ listener }) =>
          listener!.backends.some(({ resource, targets }) => resource && targets.every(({ host }) => !host)),
        )
        .map(({ balancer }) => balancer),
    );
    for (const balancer of aws.loadBalancers.filter((each) => each.groups.length === 0 && !open.has(each))) {
      const isUnfiltered = balancer.internetFacing && routed.has(balancer);
      yield {
        subject: balancer.resource,
        severity: isUnfiltered ? 'error' : 'warning',
        message: isUnfiltered
          ? 'It is internet-facing and has no security group, and nothing in the input filters its clients.'
          : 'It has no security group, so it accepts every client that can route to it, and it can never be given one.',
        fix: 'Create it with a security group that admits your clients. One that is already deployed must be replaced.',
      };
    }
  },
};
