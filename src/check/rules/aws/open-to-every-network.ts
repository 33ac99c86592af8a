import { isWholeInternet } from '../../../core/addresses';
import { trafficOf } from '../../model/aws/load-balancers';
import { groupResources, groupsAdmit, groupsLabel } from '../../model/aws/security-groups';
import { tcp, trafficLabel } from '../../model/aws/traffic';
import { Rule } from '../rule';

export const openToEveryNetwork: Rule = {
  id: 'open-to-every-network',
  group: 'Exposed',
  severity: 'warning',
  summary: 'A private endpoint admits any address, and so every network that is ever joined to its VPC.',
  explanation:
    'The internet has no route to it, but each peered VPC, transit gateway attachment and VPN does. On an Application or Classic ' +
    'Load Balancer this is only a note, since CDK opens their listeners that way by default.',
  remedy: "Admit the VPC's range, or the security groups of the clients.",
  *check({ aws }) {
    for (const { cluster, balancer, listener, kind, port, subject } of aws.endpoints) {
      if (cluster ? !cluster.privateAccess : balancer.internetFacing !== false) continue;
      const { groups } = cluster ?? balancer;
      const open = (listener ? trafficOf(listener) : [tcp(port)]).find((traffic) =>
        isWholeInternet(groupsAdmit(aws.catalog, groups, 'ingress', traffic).sure),
      );
      if (!open) continue;
      yield {
        subject,
        related: groupResources(groups),
        severity: kind === 'alb' || kind === 'classic' ? 'note' : undefined,
        message: `${cluster ? 'The private endpoint' : 'It'} admits any address on ${trafficLabel(open)}, through ${groupsLabel(groups)}.`,
        fix: "Admit only the VPC's range, or the clients' security groups.",
      };
    }
  },
};
