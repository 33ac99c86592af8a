import { isWholeInternet } from '../../../core/addresses';
import { Rule } from '../../analysis';
import { Cluster } from '../../model/cluster';
import { Host } from '../../model/host';
import { allowlistOf, EKS_API } from '../../reach/cluster-paths';
import { whyBlocked } from '../../reach/connections';
import { worstObstacle } from '../../reach/outbound';
import { warningUnless } from '../../violations';
import { describeBlockage, describeObstacle } from '../../wording/paths';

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
  *check({ clusters }) {
    for (const cluster of clusters) {
      for (const { subject: handler, host } of cluster.kubectlHandlers) {
        const lockOut = host ? fromInsideVpc(cluster, host) : fromOutsideVpc(cluster);
        if (!lockOut) continue;
        yield {
          subject: cluster.subject,
          related: [handler],
          key: [handler.id],
          severity: warningUnless(lockOut.isSure),
          message: `The kubectl handler ${handler.id} ${lockOut.isSure ? 'cannot' : 'may not'} reach the API server: ${lockOut.reason}.`,
          fix:
            host && cluster.privateAccess.value
              ? "Let the handler's security group reach the cluster's on TCP port 443."
              : 'Turn the private endpoint on, and run the handler in private subnets of the VPC.',
        };
      }
    }
  },
};

interface LockOut {
  readonly reason: string;
  readonly isSure: boolean;
}

function fromOutsideVpc(cluster: Cluster): LockOut | undefined {
  const { publicAccess, allowlist } = cluster;
  if (publicAccess.value === false) {
    return { reason: 'it runs outside the VPC, and the public endpoint is off', isSure: true };
  }
  if (!publicAccess.value || isWholeInternet(allowlistOf(cluster).possible)) return undefined;
  return {
    reason: `it runs outside the VPC, from addresses that ${allowlist.origin.property} cannot name`,
    isSure: true,
  };
}

function fromInsideVpc(cluster: Cluster, host: Host): LockOut | undefined {
  const { subject, publicAccess, privateAccess } = cluster;
  if (privateAccess.value) {
    const blockage = whyBlocked(host, cluster, EKS_API);
    return blockage && { reason: describeBlockage(blockage), isSure: true };
  }
  if (privateAccess.unknown || !publicAccess.value) return undefined;
  const obstacle = worstObstacle(host, subject, allowlistOf(cluster));
  return obstacle && { reason: describeObstacle(obstacle), isSure: obstacle.isSure };
}
