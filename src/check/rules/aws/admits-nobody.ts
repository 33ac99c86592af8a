import { doubted } from './violations';
import { EKS_API_PORT } from '../../../core/eks';
import { isNobody } from '../../model/aws/admission';
import { Catalog } from '../../model/aws/catalog';
import { Cluster } from '../../model/aws/clusters';
import { listenerLabel, LoadBalancer, trafficOf } from '../../model/aws/load-balancers';
import { isReachedPrivately } from '../../model/aws/private-clients';
import { groupResources, groupsAdmit, groupsLabel } from '../../model/aws/security-groups';
import { tcp } from '../../model/aws/traffic';
import { Rule, Violation } from '../rule';

export const admitsNobody: Rule = {
  id: 'admits-nobody',
  group: 'Locked out',
  severity: 'error',
  summary: 'No security group rule lets anyone reach an endpoint.',
  explanation:
    "CDK adds no rule for the listeners of a Network Load Balancer, and a rule for the targets' port does not open the listener's. " +
    'This is an error where every listener of a load balancer is closed, and a warning where only some are.\n\n' +
    'It is also a warning for an EKS cluster that has only its private endpoint and admits only its own nodes: no operator can run kubectl.',
  remedy:
    "Add an inbound rule for the clients on the listener's port. If another app adds the rules, acknowledge this rule with that reason.",
  *check({ aws: { catalog, clusters, loadBalancers } }) {
    for (const balancer of loadBalancers) yield* closedListeners(catalog, balancer);
    for (const cluster of clusters) yield* closedCluster(catalog, cluster);
  },
};

function closedListeners(catalog: Catalog, balancer: LoadBalancer): Violation[] {
  const { resource, groups, listeners } = balancer;
  if (groups.length === 0 || resource.properties.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic === 'off') {
    return [];
  }
  const closed = listeners.filter((listener) =>
    trafficOf(listener).every((traffic) => isNobody(groupsAdmit(catalog, groups, 'ingress', traffic))),
  );
  return closed.map((listener) =>
    doubted(
      {
        subject: resource,
        related: [listener.resource, ...groupResources(groups)],
        severity: closed.length < listeners.length || isReachedPrivately(catalog, balancer) ? 'warning' : undefined,
        message: `No rule of ${groupsLabel(groups)} admits anyone to ${listenerLabel(listener)}.`,
        fix: 'Add an inbound rule for its clients on that port (in CDK, connections.allowFrom).',
      },
      listener.doubt,
    ),
  );
}

function closedCluster(
  catalog: Catalog,
  { resource, groups, ownGroup, publicAccess, privateAccess }: Cluster,
): Violation[] {
  if (publicAccess !== false || !privateAccess) return [];
  const { possible, named } = groupsAdmit(catalog, groups, 'ingress', tcp(EKS_API_PORT));
  return !possible.isEmpty || named.some(({ key }) => key !== ownGroup.key)
    ? []
    : [
        {
          subject: resource,
          severity: 'warning',
          message:
            "The public endpoint is off, and the private one admits only the cluster's own security group, so no operator can reach it.",
          fix: "Admit the operators' network or bastion on TCP port 443 of the control plane's security group.",
        },
      ];
}
