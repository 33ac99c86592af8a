import { Catalog } from '../../model/aws/catalog';
import { authenticationModeOf, Cluster, kubectlHandlersOf, membersOf } from '../../model/aws/clusters';
import { TYPE } from '../../model/aws/types';
import { at, booleanOf, endingOf, isOpaque, listOf, partsOf, resourceOf, textOf } from '../../model/values';
import { Resource } from '../../read/inputs';
import { Rule } from '../rule';

export const noAdministrator: Rule = {
  id: 'no-administrator',
  group: 'Locked out',
  severity: 'error',
  summary: 'No person can administer an EKS cluster.',
  explanation:
    "The cluster's creator is given no access, and no access entry grants more than viewing, apart from that of CDK's own handler." +
    '\n\nWhere the creator does keep its access, this is a warning for clusters made with CDK: there the creator is the role that ' +
    'CloudFormation deploys with, which people cannot assume.',
  remedy: "Give an administrators' role an access entry with `AmazonEKSClusterAdminPolicy`.",
  *check({ aws: { catalog, clusters } }) {
    // An entry in another stack may be for any cluster.
    const names = catalog.ofType(TYPE.accessEntry).map(({ properties }) => properties.ClusterName);
    if (names.some((name) => isOpaque(name) && !resourceOf(name, TYPE.cluster))) return;
    for (const cluster of clusters) {
      const { resource } = cluster;
      const creatorIsAdmin = booleanOf(
        at(resource.properties.AccessConfig, 'BootstrapClusterCreatorAdminPermissions'),
        true,
      );
      if (
        creatorIsAdmin === undefined ||
        (creatorIsAdmin && resource.path === undefined) ||
        hasAdministrator(catalog, cluster)
      ) {
        continue;
      }
      yield {
        subject: resource,
        severity: creatorIsAdmin ? 'warning' : undefined,
        message: creatorIsAdmin
          ? "Only the role that deploys it, and CDK's own handlers, can administer it."
          : 'BootstrapClusterCreatorAdminPermissions is false, and no access entry lets a person administer it.',
        fix: "Give an administrators' role an access entry with AmazonEKSClusterAdminPolicy (in CDK, mastersRole or grantClusterAdmin).",
      };
    }
  },
};

function hasAdministrator(catalog: Catalog, cluster: Cluster): boolean {
  if (membersOf(catalog, cluster, TYPE.accessEntry).some(({ resource }) => empowersPeople(catalog, resource))) {
    return true;
  }
  const mapsMasters = ({ properties }: Resource) =>
    partsOf(properties.Manifest).some((part) => textOf(part)?.includes('system:masters'));
  return (
    authenticationModeOf(cluster) !== 'API' &&
    kubectlHandlersOf(catalog, cluster).some(({ work }) => work.some(mapsMasters))
  );
}

function empowersPeople(
  catalog: Catalog,
  { properties: { Type, PrincipalArn, AccessPolicies, KubernetesGroups, Username } }: Resource,
): boolean {
  if ((textOf(Type) ?? 'STANDARD') !== 'STANDARD' || catalog.linksTo(PrincipalArn, TYPE.function, 'Role').length > 0) {
    return false;
  }
  // Groups and user names get their rights from bindings inside the cluster.
  return (
    listOf(KubernetesGroups).length > 0 ||
    Username !== undefined ||
    listOf(AccessPolicies).some((policy) => !endingOf(at(policy, 'PolicyArn')).endsWith('ViewPolicy'))
  );
}
