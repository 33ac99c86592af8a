import { groupBy, keyOf, labelOf } from '../../model/aws/catalog';
import { membersOf } from '../../model/aws/clusters';
import { TYPE } from '../../model/aws/types';
import { isAbsent } from '../../model/values';
import { Resource } from '../../read/inputs';
import { Rule } from '../rule';

export const duplicateAccessEntry: Rule = {
  id: 'duplicate-access-entry',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'Two access entries of one cluster are for the same principal.',
  explanation:
    'EKS allows one entry for each principal. In CDK, `mastersRole` and each `grantAccess` call with its own ID make one each.',
  remedy: 'Keep one entry, and give it all the policies.',
  *check({ aws: { catalog, clusters } }) {
    const clusterOf = new Map(
      clusters.flatMap((cluster) =>
        membersOf(catalog, cluster, TYPE.accessEntry).map(({ resource }) => [resource, cluster.resource]),
      ),
    );
    const entries = catalog
      .ofType(TYPE.accessEntry)
      .filter(({ condition, properties }) => !condition && !isAbsent(properties.PrincipalArn));
    const keyFor = (entry: Resource) =>
      `${clusterOf.get(entry)?.id ?? keyOf(entry.properties.ClusterName)} ${keyOf(entry.properties.PrincipalArn)}`;
    for (const [first, ...others] of groupBy(entries, keyFor).values()) {
      for (const entry of others) {
        yield {
          subject: entry,
          related: [first],
          message: `${first.id} is already an access entry for ${labelOf(entry.properties.PrincipalArn)}.`,
          fix: 'Keep one entry for the principal, with the policies of both.',
        };
      }
    }
  },
};
