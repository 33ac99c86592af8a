import { EKS_API_PORT } from '../../../core/eks';
import { Catalog } from '../../model/aws/catalog';
import { Cluster, nodesOf } from '../../model/aws/clusters';
import { whyBlocked } from '../../model/aws/flows';
import { Host } from '../../model/aws/hosts';
import { outboundObstacle, worstObstacle } from '../../model/aws/outbound';
import { publicAllowlist } from '../../model/aws/paths';
import { KUBELET_PORT, tcp } from '../../model/aws/traffic';
import { Rule, Violation } from '../rule';

const TURN_ON_PRIVATE = 'Set EndpointPrivateAccess to true, so that nodes do not depend on the public endpoint.';

export const nodesLockedOut: Rule = {
  id: 'nodes-locked-out',
  group: 'Locked out',
  severity: 'error',
  summary: 'The nodes of an EKS cluster cannot reach its API server, or it cannot reach them.',
  explanation:
    "With the private endpoint off, which is CloudFormation's default, nodes call the public one from their NAT addresses, so " +
    "`PublicAccessCidrs` must list those. With it on, the cluster's security groups must admit the nodes; EKS does not give its own group to " +
    'nodes whose launch template names one. Either way the nodes never join, and the node group fails after some twenty minutes.\n\n' +
    "Where the nodes' public address is not in the input, this is a warning.",
  remedy: 'Turn the private endpoint on, and give the nodes the cluster security group.',
  *check({ aws: { catalog, clusters } }) {
    for (const cluster of clusters) {
      const nodes = nodesOf(catalog, cluster);
      for (const node of nodes) yield* lockedOut(catalog, cluster, node);
      if (nodes.length === 0 && cluster.publicAccess && cluster.privateAccess === false) {
        yield* nodesToCome(catalog, cluster);
      }
    }
  },
};

function* lockedOut(catalog: Catalog, cluster: Cluster, node: Host): Iterable<Violation> {
  const about = { subject: cluster.resource, related: [node.resource] };
  const giveGroup = 'Give the nodes the cluster security group as well, or add that rule.';
  const inside = cluster.privateAccess && whyBlocked(catalog, node, cluster, tcp(EKS_API_PORT));
  const outside =
    cluster.publicAccess &&
    cluster.privateAccess === false &&
    worstObstacle(catalog, node, cluster.resource, publicAllowlist(cluster));
  const back = whyBlocked(catalog, cluster, node, tcp(KUBELET_PORT));
  if (inside) {
    yield {
      ...about,
      message: `Nodes ${node.resource.id} cannot reach the private endpoint: ${inside}.`,
      fix: giveGroup,
    };
  } else if (back) {
    yield {
      ...about,
      message: `The API server cannot reach the kubelets of ${node.resource.id}, so logs and exec fail: ${back}.`,
      fix: giveGroup,
    };
  }
  if (outside) {
    yield {
      ...about,
      severity: outside.sure ? undefined : 'warning',
      message: `The private endpoint is off, and nodes ${node.resource.id} ${outside.sure ? 'cannot' : 'may not'} reach the public one: ${outside.clause}.`,
      fix: TURN_ON_PRIVATE,
    };
  }
}

/** Nodes that are not in the input, as those of Auto Mode and Fargate, run in the cluster's own subnets. */
function* nodesToCome(catalog: Catalog, cluster: Cluster): Iterable<Violation> {
  const obstacles = cluster.subnets.map((subnet) =>
    outboundObstacle(catalog, cluster, subnet, cluster.resource, publicAllowlist(cluster)),
  );
  if (obstacles.length === 0 || obstacles.includes(undefined)) return;
  const doubtful = obstacles.find((obstacle) => !obstacle!.sure);
  yield {
    subject: cluster.resource,
    severity: doubtful ? 'warning' : undefined,
    message:
      `The private endpoint is off, and nodes in the cluster's subnets ${doubtful ? 'may not' : 'cannot'} reach the public one: ` +
      `${(doubtful ?? obstacles.at(-1))!.clause}.`,
    fix: TURN_ON_PRIVATE,
  };
}
