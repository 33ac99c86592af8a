import { FAMILIES, tooWideFamily } from '../../../core/addresses';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { AwsModel } from '../../model/aws';
import { Catalog } from '../../model/aws/catalog';
import { nodesOf } from '../../model/aws/clusters';
import { through } from '../../model/aws/gate';
import { hasIpv6Address, hasPublicAddress, Host, hostOf } from '../../model/aws/hosts';
import { transportsOf } from '../../model/aws/load-balancers';
import { fromInternet } from '../../model/aws/paths';
import { groupResources, groupsLabel, rulesFor } from '../../model/aws/security-groups';
import { HTTPS_PORT, KUBELET_PORT, portsOf, tcp, Traffic, trafficLabel } from '../../model/aws/traffic';
import { TYPE } from '../../model/aws/types';
import { at, isAbsent, listOf } from '../../model/values';
import { Rule, Violation } from '../rule';

const ETCD_PORTS = [2379, 2380];
const NODE_PORTS = [API_SERVER_PORT, KUBELET_PORT, ...ETCD_PORTS];
const SSH_PORT = 22;

/** A rule for at most this many ports was written for what listens on them, unlike the wide rules of a NAT instance. */
const FEW_PORTS = 16;

export const hostOpenToInternet: Rule = {
  id: 'host-open-to-internet',
  group: 'Exposed',
  severity: 'error',
  summary: 'The internet can reach a node or a target directly, around its load balancer.',
  explanation:
    'The machine has a public address, its subnet routes to an internet gateway, and its groups admit everyone, ' +
    'or more than an allowlist may, on the port that a ' +
    "restricted load balancer forwards to, or on that of the API server, kubelet or etcd. A rule made through an EKS cluster's `connections` " +
    'lands on its nodes too. EKS also opens SSH to everyone on a node group that has `RemoteAccess` without `SourceSecurityGroups`.',
  remedy: "Admit the load balancer's security group instead of every address, and run the machines in private subnets.",
  *check({ aws }) {
    yield* aroundLoadBalancers(aws);
    yield* kubernetesPorts(aws);
    yield* remoteAccess(aws.catalog);
  },
};

function isOpen(catalog: Catalog, host: Host, traffic: Traffic): boolean {
  return FAMILIES.some((family) => {
    const subnets = host.subnets.filter((subnet) => (family === 4 ? hasPublicAddress : hasIpv6Address)(host, subnet));
    return (
      subnets.length > 0 &&
      tooWideFamily(through(fromInternet(catalog, { ...host, subnets }, traffic)).sure.only(family))
    );
  });
}

function opened({ resource, groups }: Host, traffic: Traffic): Violation {
  return {
    subject: resource,
    related: groupResources(groups),
    message: `It has a public address, and much or all of the internet can reach it directly on ${trafficLabel(traffic)} through ${groupsLabel(groups)}.`,
    fix: "Admit only the load balancer's group or the cluster's own, or move it to a private subnet.",
  };
}

function* aroundLoadBalancers({ catalog, endpoints }: AwsModel): Iterable<Violation> {
  const publicBackends = new Set(
    endpoints.flatMap(({ exposure, listener }) => (exposure === 'internet' ? (listener?.backends ?? []) : [])),
  );
  const backends = new Set(endpoints.flatMap(({ listener }) => listener?.backends ?? []));
  for (const { targets, protocol } of [...backends].filter((backend) => !publicBackends.has(backend))) {
    for (const { host, port, doubt } of targets) {
      const traffic = { transport: transportsOf(protocol)[0], port };
      if (host && !doubt && isOpen(catalog, host, traffic)) yield opened(host, traffic);
    }
  }
}

function* kubernetesPorts({ catalog, clusters }: AwsModel): Iterable<Violation> {
  const nodes = new Set(clusters.flatMap((cluster) => nodesOf(catalog, cluster)));
  const isMeantFor = (host: Host, traffic: Traffic) =>
    host.groups
      .flatMap((group) => rulesFor(catalog, group, 'ingress', traffic))
      .some(
        (rule) =>
          tooWideFamily(rule.peers.sure) && (portsOf(rule)?.max ?? Infinity) - (portsOf(rule)?.min ?? 0) < FEW_PORTS,
      );
  for (const resource of catalog.ofType(TYPE.instance, TYPE.autoScalingGroup, TYPE.nodegroup)) {
    const host = hostOf(catalog, resource)!;
    const isNode = nodes.has(host);
    const open = [...NODE_PORTS, ...(isNode ? [HTTPS_PORT, SSH_PORT] : [])]
      .map(tcp)
      .find((traffic) => isOpen(catalog, host, traffic) && (isNode || isMeantFor(host, traffic)));
    // A node may serve a public site on 443, as the target of a load balancer.
    if (open) yield { ...opened(host, open), severity: open.port === HTTPS_PORT ? 'warning' : undefined };
  }
}

function* remoteAccess(catalog: Catalog): Iterable<Violation> {
  for (const resource of catalog.ofType(TYPE.nodegroup)) {
    const { RemoteAccess } = resource.properties;
    if (isAbsent(at(RemoteAccess, 'Ec2SshKey')) || listOf(at(RemoteAccess, 'SourceSecurityGroups')).length > 0) {
      continue;
    }
    yield {
      subject: resource,
      severity: isOpen(catalog, { ...hostOf(catalog, resource)!, groups: [] }, tcp(SSH_PORT)) ? 'error' : 'warning',
      message: 'RemoteAccess names a key and no SourceSecurityGroups, so EKS opens SSH on the nodes to every address.',
      fix: 'Name the groups that may connect, or use Session Manager instead of a key.',
    };
  }
}
