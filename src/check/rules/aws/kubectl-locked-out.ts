import { isWholeInternet } from '../../../core/addresses';
import { EKS_API_PORT } from '../../../core/eks';
import { Catalog } from '../../model/aws/catalog';
import { Cluster, KubectlHandler, kubectlHandlersOf } from '../../model/aws/clusters';
import { whyBlocked } from '../../model/aws/flows';
import { Obstacle, worstObstacle } from '../../model/aws/outbound';
import { publicAllowlist } from '../../model/aws/paths';
import { tcp } from '../../model/aws/traffic';
import { Rule } from '../rule';

export const kubectlLockedOut: Rule = {
  id: 'kubectl-locked-out',
  group: 'Locked out',
  severity: 'error',
  summary: "CDK's kubectl handler cannot reach the API server, so every manifest and chart fails to deploy.",
  explanation:
    'Outside the VPC, the handler calls the public endpoint from addresses that no allowlist can name. Inside, it calls the private ' +
    'endpoint, whose security groups must admit it; CDK adds no rule for a group of your own. The deployment hangs until it times out.',
  remedy:
    "Turn the private endpoint on, give the cluster private subnets, and admit the handler's security group on port 443.",
  *check({ aws: { catalog, clusters } }) {
    for (const cluster of clusters) {
      for (const handler of kubectlHandlersOf(catalog, cluster)) {
        const obstacle = obstacleOf(catalog, cluster, handler);
        if (!obstacle) continue;
        yield {
          subject: cluster.resource,
          related: [handler.resource],
          severity: obstacle.sure ? undefined : 'warning',
          message: `The kubectl handler ${handler.resource.id} ${obstacle.sure ? 'cannot' : 'may not'} reach the API server: ${obstacle.clause}.`,
          fix:
            handler.host && cluster.privateAccess
              ? "Let the handler's security group reach the cluster's on TCP port 443."
              : 'Turn the private endpoint on, and run the handler in private subnets of the VPC.',
        };
      }
    }
  },
};

function obstacleOf(catalog: Catalog, cluster: Cluster, { host }: KubectlHandler): Obstacle | undefined {
  const admitted = publicAllowlist(cluster);
  if (!host) {
    if (cluster.publicAccess === false) {
      return { clause: 'it runs outside the VPC, and the public endpoint is off', sure: true };
    }
    const clause = 'it runs outside the VPC, from addresses that PublicAccessCidrs cannot name';
    return cluster.publicAccess && !isWholeInternet(admitted.possible) ? { clause, sure: true } : undefined;
  }
  if (cluster.privateAccess === false) {
    return cluster.publicAccess ? worstObstacle(catalog, host, cluster.resource, admitted) : undefined;
  }
  const clause = cluster.privateAccess && whyBlocked(catalog, host, cluster, tcp(EKS_API_PORT));
  return clause ? { clause, sure: true } : undefined;
}
