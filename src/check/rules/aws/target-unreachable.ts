import { doubted } from './violations';
import { listSome } from '../../../core/text';
import { whyUndelivered, zonesNotServed } from '../../model/aws/delivery';
import { backendsOf } from '../../model/aws/load-balancers';
import { Rule } from '../rule';

export const targetUnreachable: Rule = {
  id: 'target-unreachable',
  group: 'Locked out',
  severity: 'error',
  summary: 'A load balancer cannot pass connections on to a target.',
  explanation:
    "The load balancer's groups must let the traffic out, the target's must let it in, and both subnets' network ACLs must allow it. " +
    'CDK adds no rule for the targets of a Network Load Balancer. Where that preserves client addresses, as it does for instance targets by ' +
    "default, a rule for the VPC's range admits the health checks and none of the clients from outside.\n\n" +
    'A target also gets nothing in a zone where the load balancer has no subnet. For a target group with a weight of 0, this is a warning.',
  remedy:
    "Admit the load balancer's security group on the target's port, which works whether or not addresses are preserved.",
  *check({ aws: { catalog, loadBalancers } }) {
    for (const balancer of loadBalancers) {
      for (const { listener, backend } of backendsOf(balancer)) {
        for (const target of backend.targets) {
          const related = [listener.resource, backend.resource, target.host?.resource].flatMap((each) => each ?? []);
          const severity = listener.standby?.includes(backend) ? ('warning' as const) : undefined;
          const about = { subject: balancer.resource, related, severity };
          const doubt = target.doubt ?? listener.doubt;
          const why = whyUndelivered(catalog, balancer, listener, backend, target);
          if (why) {
            const fix =
              balancer.groups.length > 0
                ? "Let the load balancer's security group reach the target's on that port (in CDK, connections.allowTo)."
                : `Admit ${backend.preservesClients ? 'the clients and ' : ''}the load balancer's subnets in the target's security group.`;
            yield doubted({ ...about, message: `Traffic cannot reach target ${target.name}: ${why}.`, fix }, doubt);
          }
          const missed = zonesNotServed(balancer, target);
          if (missed) {
            yield doubted(
              {
                ...about,
                severity: missed.all ? severity : 'warning',
                message: `Target ${target.name} gets no traffic in ${listSome(missed.zones)}, where the load balancer has no subnet.`,
                fix: 'Give the load balancer a subnet in every zone that has targets.',
              },
              doubt,
            );
          }
        }
      }
    }
  },
};
