import { EKS_ENDPOINT_SERVICES } from '../../../core/eks';
import { listSome, quote } from '../../../core/text';
import { Catalog } from '../../model/aws/catalog';
import { Cluster, KubectlHandler, kubectlHandlersOf, nodesOf } from '../../model/aws/clusters';
import { Host } from '../../model/aws/hosts';
import { isCutOff } from '../../model/aws/outbound';
import { mayBeLinked } from '../../model/aws/routes';
import { whyNoEndpoint } from '../../model/aws/vpc-endpoints';
import { at, booleanOf, listOf, textOf } from '../../model/values';
import { Rule, Violation } from '../rule';

export const missingVpcEndpoint: Rule = {
  id: 'missing-vpc-endpoint',
  group: 'Locked out',
  severity: 'error',
  summary: 'Part of an EKS cluster has no route to the internet, and lacks a VPC endpoint that it needs.',
  explanation:
    `Nodes need ${EKS_ENDPOINT_SERVICES.nodes.join(', ')}. CDK's kubectl handler needs ${EKS_ENDPOINT_SERVICES.kubectlHandler.join(', ')}; ` +
    "CDK's own warning leaves out lambda. An endpoint counts if it has private DNS and its groups admit the caller, or, as a gateway, " +
    "is in the subnet's route table.\n\nThis is a warning where the subnet is joined to another network, which may hold shared endpoints, " +
    'and for a Helm chart that must be fetched from a repository.',
  remedy:
    'Add the endpoints, as `addVpcEndpoints: true` does on a `RestrictedEksCluster`, or give the subnets a NAT gateway.',
  *check({ aws: { catalog, clusters } }) {
    for (const cluster of clusters.filter(({ privateAccess }) => privateAccess)) {
      for (const node of nodesOf(catalog, cluster)) {
        yield* lacking(catalog, cluster, node, `Nodes ${node.resource.id} have`, EKS_ENDPOINT_SERVICES.nodes);
      }
      if (hasAutoModeNodes(cluster) && cluster.subnets.every((subnet) => isCutOff(catalog, cluster, subnet))) {
        yield* lacking(
          catalog,
          cluster,
          { ...cluster, groups: [cluster.ownGroup] },
          "Auto Mode's nodes have",
          EKS_ENDPOINT_SERVICES.nodes,
        );
      }
      for (const handler of kubectlHandlersOf(catalog, cluster)) {
        if (handler.host) {
          yield* lacking(
            catalog,
            cluster,
            handler.host,
            'The kubectl handler has',
            EKS_ENDPOINT_SERVICES.kubectlHandler,
          );
        }
        yield* remoteCharts(catalog, handler);
      }
    }
  },
};

function hasAutoModeNodes({ resource: { properties } }: Cluster): boolean {
  return (
    booleanOf(at(properties.ComputeConfig, 'Enabled')) === true &&
    listOf(at(properties.ComputeConfig, 'NodePools')).length > 0
  );
}

function* lacking(
  catalog: Catalog,
  cluster: Cluster,
  host: Host,
  whoHas: string,
  services: readonly string[],
): Iterable<Violation> {
  for (const subnet of host.subnets.filter((each) => isCutOff(catalog, host, each))) {
    const gaps = services.flatMap((service) => {
      const why = whyNoEndpoint(catalog, host, subnet, service);
      return why === undefined ? [] : [why ? `${service} (${why})` : service];
    });
    if (gaps.length === 0) continue;
    // Only the older module's handler is known to call STS.
    const isSure =
      !mayBeLinked(catalog, subnet) &&
      (cluster.resource.customType !== undefined || gaps.some((gap) => !gap.startsWith('sts')));
    yield {
      subject: cluster.resource,
      related: [host.resource],
      severity: isSure ? undefined : 'warning',
      message: `${whoHas} no way to the internet from subnet ${subnet.name}, and no usable VPC endpoint for ${listSome(gaps)}.`,
      fix: 'Add those endpoints, with private DNS and a rule for port 443 (on a RestrictedEksCluster, addVpcEndpoints: true), or give the subnet a NAT gateway.',
    };
    return;
  }
}

function* remoteCharts(catalog: Catalog, { host, work }: KubectlHandler): Iterable<Violation> {
  if (!host?.subnets.some((subnet) => isCutOff(catalog, host, subnet) && !mayBeLinked(catalog, subnet))) return;
  for (const chart of work) {
    const repository = textOf(chart.properties.Repository);
    if (repository === undefined || /\.dkr\.ecr\.|^s3:/.test(repository)) continue;
    yield {
      subject: chart,
      severity: 'warning',
      message: `The kubectl handler has no way to the internet, so fetching the chart from ${quote(repository)} hangs unless that is inside the VPC.`,
      fix: 'Use a chart asset, or copy the chart to a private ECR repository.',
    };
  }
}
