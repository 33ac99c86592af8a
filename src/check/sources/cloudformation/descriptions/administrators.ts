// Who may do what in a cluster.
import { KUBEADM_METADATA_KEY } from '../../../../core/acknowledgement';
import { Description, Provision } from '../../../description';
import { Data, listOf, nameOf, partsOf, resourceNameOf, textOf } from '../../../model/data';
import { at } from '../../cursor';
import { Resource, resourceOf } from '../template/resource';
import { TYPE } from '../types';

export function accessEntryProvisions({ properties }: Resource): Provision[] {
  const { ClusterName = null, PrincipalArn = null, Type, AccessPolicies, KubernetesGroups, Username } = properties;
  const principal = resourceNameOf(PrincipalArn);
  const cluster = resourceNameOf(ClusterName);
  const grant = (property: string, right: Data, clause: string): Provision => ({
    effect: 'admits',
    key: [ClusterName, PrincipalArn, property, right],
    clause,
    path: [property],
  });

  const policies = listOf(AccessPolicies).flatMap((policy) => {
    const arn = at(policy, 'PolicyArn') ?? null;
    const name = textOf(partsOf(arn).at(-1))?.split('/').at(-1) ?? nameOf(arn);
    const isForCluster = at(policy, 'AccessScope', 'Type') === 'cluster';
    if (isForCluster && name === 'AmazonEKSClusterAdminPolicy') {
      return grant('AccessPolicies', name, `makes ${principal} an administrator of ${cluster}`);
    }
    if (isForCluster) return grant('AccessPolicies', name, `gives ${principal} ${name} in all of ${cluster}`);
    const scope = at(policy, 'AccessScope');
    return listOf(at(scope, 'Namespaces') ?? scope ?? 'none').map((namespace) =>
      grant('AccessPolicies', [name, namespace], `gives ${principal} ${name} in the namespace ${nameOf(namespace)}`),
    );
  });
  const grants = [
    ...policies,
    ...listOf(KubernetesGroups).map((group) =>
      grant('KubernetesGroups', group, `puts ${principal} in the group ${nameOf(group)} of ${cluster}`),
    ),
    // Bindings inside the cluster may give rights to that name.
    ...listOf(Username).map((name) => grant('Username', name, `lets ${principal} act as ${nameOf(name)}`)),
  ];

  const entry = grant('PrincipalArn', Type ?? 'STANDARD', `lets ${principal} sign in to ${cluster}`);
  const isForNodes = (textOf(Type) ?? 'STANDARD') !== 'STANDARD';
  if (!isForNodes) return grants.length > 0 ? grants : [entry];
  return [{ ...entry, effect: 'routine', clause: `lets nodes join ${cluster} as ${principal}` }, ...grants];
}

/** A KubeadmCluster keeps its administrators' kubeconfig in a bucket, whose policy says who they are. */
export function isStateBucketPolicy({ kind, properties }: Resource): boolean {
  const bucket = kind === TYPE.bucketPolicy ? resourceOf(properties.Bucket, TYPE.bucket) : undefined;
  return bucket?.metadata(KUBEADM_METADATA_KEY) !== undefined;
}

export function describeStateBucketPolicy({ properties }: Resource): Partial<Description> {
  const statements = listOf(at(properties, 'PolicyDocument', 'Statement'));
  const isForAdministrators = (statement: Data) => at(statement, 'Sid') === 'Administrators';
  // The statement that denies everyone else lists them too.
  const namesThem = (statement: Data) => textOf(at(statement, 'Sid'))?.includes('Administrators');
  const principals = statements.filter(isForAdministrators).flatMap((each) => listOf(at(each, 'Principal', 'AWS')));
  return {
    fields: { PolicyDocument: { Statement: statements.filter((statement) => !namesThem(statement)) } },
    provisions: principals.map((principal) => ({
      effect: 'admits',
      key: principal,
      clause: `makes ${resourceNameOf(principal)} an administrator`,
      path: ['PolicyDocument'],
    })),
    comesAndGoesQuietly: false,
    attachedTo: [resourceOf(properties.Bucket)!],
  };
}
