import { Problem, violationsOf } from './violations';
import { AddressSet } from '../../../core/addresses';
import { reservedOverlap } from '../../../core/eks';
import { Cluster } from '../../model/aws/clusters';
import { cidrOf } from '../../model/aws/ranges';
import { listOf } from '../../model/values';
import { Rule } from '../rule';

/** EKS has been seen to refuse these. AWS says the same of every reserved range, but gives no list. */
const SEEN_REFUSED = ['10.0.0.0/8', '198.51.100.0/24', '203.0.113.0/24'];

export const reservedRange: Rule = {
  id: 'reserved-range',
  group: 'Will not deploy',
  severity: 'error',
  summary: '`PublicAccessCidrs` holds a range that EKS refuses.',
  explanation:
    'The list filters only the public endpoint, and may not hold reserved addresses, private and documentation ranges included. ' +
    `Blocks within ${SEEN_REFUSED.join(', ')} are known to fail; other reserved blocks, blocks that enclose one, and a block that is listed ` +
    'twice are warnings. IPv6 blocks need a cluster whose `IpFamily` is `ipv6`.',
  remedy:
    "List the public addresses that clients leave their network with. Admit private ranges in the control plane's security group.",
  check: ({ aws }) => aws.clusters.flatMap((cluster) => violationsOf(cluster.resource, problems(cluster))),
};

function* problems({ network, ipv6, publicAccess }: Cluster): Iterable<Problem> {
  const seen = new Set<string>();
  for (const cidr of listOf(network('PublicAccessCidrs')).flatMap((block) => cidrOf(block) ?? [])) {
    const overlap = reservedOverlap(cidr);
    if (seen.has(String(cidr))) {
      yield [`PublicAccessCidrs holds ${cidr} twice, which EKS may refuse.`, 'List it once.', 'warning'];
    } else if (cidr.family === 6 && ipv6 === false) {
      yield [`PublicAccessCidrs holds ${cidr}, and the cluster is not an IPv6 cluster.`, 'List only IPv4 ranges.'];
    } else if (overlap === 'reserved') {
      const isSure = publicAccess && AddressSet.parse(...SEEN_REFUSED).contains(AddressSet.of([cidr]));
      yield [
        `PublicAccessCidrs holds ${cidr}, which is reserved and matches no client on the internet.`,
        "List the clients' public addresses instead; admit private ranges in the control plane's security group.",
        isSure ? undefined : 'warning',
      ];
    } else if (overlap === 'encloses') {
      yield [
        `PublicAccessCidrs holds ${cidr}, which encloses reserved addresses, so EKS may refuse it.`,
        'List narrower ranges.',
        'warning',
      ];
    }
    seen.add(String(cidr));
  }
}
