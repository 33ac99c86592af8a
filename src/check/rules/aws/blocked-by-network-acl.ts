import { doubted } from './violations';
import { AddressSet, PRIVATE_SPACE } from '../../../core/addresses';
import { listSome } from '../../../core/text';
import { EVERYWHERE, IPV4, OUTSIDE } from '../../model/aws/admission';
import { Catalog } from '../../model/aws/catalog';
import { AwsEndpoint } from '../../model/aws/endpoints';
import { whyStopped } from '../../model/aws/flows';
import { OPEN } from '../../model/aws/gate';
import { trafficOf } from '../../model/aws/load-balancers';
import { aclGate } from '../../model/aws/network-acls';
import { groupsAdmit } from '../../model/aws/security-groups';
import { tcp } from '../../model/aws/traffic';
import { textOf } from '../../model/values';
import { Rule, Violation } from '../rule';

export const blockedByNetworkAcl: Rule = {
  id: 'blocked-by-network-acl',
  group: 'Locked out',
  severity: 'error',
  summary: "A subnet's network ACL turns away every address that an endpoint's security groups admit.",
  explanation:
    "A new network ACL denies everything, and it keeps no state: replies need an outbound entry for the clients' ports, 1024 to 65535. " +
    'Entries apply in the order of their numbers. For an EKS private endpoint this is a warning, since its nodes may still get through.',
  remedy: "Allow the listener's port inbound and the clients' ports outbound, ahead of any entry that denies them.",
  check: ({ aws }) => aws.endpoints.flatMap((endpoint) => blocked(aws.catalog, endpoint)),
};

function blocked(catalog: Catalog, { cluster, balancer, listener, subject, port }: AwsEndpoint): Violation[] {
  if (cluster ? !cluster.privateAccess : balancer.internetFacing === undefined) return [];
  const { groups, subnets } = cluster ?? balancer;
  const traffic = listener ? trafficOf(listener)[0] : tcp(port);
  if (subnets.every((subnet) => aclGate(catalog, subnet, 'server', traffic) === OPEN)) return [];
  const admitted = groups.length > 0 ? groupsAdmit(catalog, groups, 'ingress', traffic).possible : EVERYWHERE;
  const clients = admitted
    .intersect(balancer?.internetFacing ? OUTSIDE : PRIVATE_SPACE)
    .intersect(textOf(balancer?.addressType, 'ipv4') === 'ipv4' ? IPV4 : EVERYWHERE);
  // Its own subnets do not count: an endpoint that only its neighbours can reach is cut off.
  const addresses = clients.subtract(AddressSet.union(subnets.flatMap(({ range }) => range ?? [])));
  if (addresses.isEmpty) return [];

  const name = admitted.contains(IPV4) ? 'every client' : listSome(addresses.toStrings(), 3);
  for (const subnet of subnets) {
    const gate = aclGate(catalog, subnet, 'server', traffic);
    const why = whyStopped(gate, { name, addresses, groups: [] });
    if (!why) continue;
    const letsNeighboursIn = subnets.some(
      (other) => other !== subnet && !whyStopped(gate, { name, addresses: other.within, groups: [] }),
    );
    return [
      doubted(
        {
          subject,
          severity: cluster || (letsNeighboursIn && !balancer.internetFacing) ? 'warning' : undefined,
          message: `Its clients cannot get through: ${why}.`,
          fix: 'Allow the port inbound, and ports 1024-65535 outbound, for those clients.',
        },
        listener?.doubt,
      ),
    ];
  }
  return [];
}
