import { changedProperties, isChanged, movedCauses, propertyOf, replacementEffect } from './replacement';
import { Cluster } from '../../model/aws/clusters';
import { booleanOf, identityOf, isAbsent, listOf } from '../../model/values';
import { Resource } from '../../read/inputs';
import { Effect } from '../change';
import { Both, mapBoth } from '../pair';

const BOOTSTRAP_FLAGS = ['BootstrapSelfManagedAddons', 'AccessConfig.BootstrapClusterCreatorAdminPermissions'];
const CREATE_ONLY = [
  'Name',
  'RoleArn',
  'EncryptionConfig',
  'OutpostConfig',
  'KubernetesNetworkConfig.IpFamily',
  'KubernetesNetworkConfig.ServiceIpv4Cidr',
];
const ENDPOINT_PROPERTIES = ['EndpointPublicAccess', 'EndpointPrivateAccess', 'PublicAccessCidrs'];

/** The kinds of update of which the handler of `aws-eks` makes one at a time. */
const UPDATE_KINDS = {
  'the version': ['Version'],
  'endpoint access': [
    'ResourcesVpcConfig.EndpointPublicAccess',
    'ResourcesVpcConfig.EndpointPrivateAccess',
    'ResourcesVpcConfig.PublicAccessCidrs',
  ],
  'subnets or security groups': ['ResourcesVpcConfig.SubnetIds', 'ResourcesVpcConfig.SecurityGroupIds'],
  logging: ['Logging'],
  'the authentication mode': ['AccessConfig.AuthenticationMode'],
  'deletion protection': ['DeletionProtection'],
  'the scaling tier': ['ControlPlaneScalingConfig'],
};

export function* clusterOutcomes(clusters: Both<Cluster>): Iterable<Effect> {
  const resources = mapBoth(clusters, ({ resource }) => resource);
  const isCustom = resources.after.customType !== undefined;
  // That handler, unlike CloudFormation, knows that these flags default to true.
  const flags = BOOTSTRAP_FLAGS.filter(
    (path) => !isCustom || Object.values(propertyOf(resources, path)).some((flag) => !booleanOf(flag, true)),
  );
  const moved = movedCauses(resources);
  if (isCustom && moved.length === 0 && isChanged(propertyOf(resources, 'EncryptionConfig'))) {
    yield {
      kind: 'update-fails',
      message: 'EncryptionConfig changes, which the cluster resource of aws-eks refuses.',
      fix: 'Keep it as it was.',
    };
    return;
  }

  const causes = [
    ...moved,
    ...changedProperties(resources, [...(isCustom ? ['Name', 'RoleArn'] : CREATE_ONLY), ...flags]),
  ];
  const replacement = replacementEffect(
    'The cluster',
    resources,
    causes,
    'The new one is empty, and has another address.',
  );
  if (replacement) yield replacement;
  if (causes.some(({ isSure }) => isSure)) return;
  yield* isCustom ? severalUpdates(resources) : nativeRefusals(clusters, resources);
}

function* nativeRefusals({ before, after }: Both<Cluster>, resources: Both<Resource>): Iterable<Effect> {
  for (const name of ENDPOINT_PROPERTIES.filter(
    (property) => !isAbsent(before.network(property)) && isAbsent(after.network(property)),
  )) {
    yield {
      kind: 'update-fails',
      message: `${name} is dropped, and a cluster that has had it must keep it.`,
      fix:
        name === 'PublicAccessCidrs' && after.publicAccess === false
          ? 'Write PublicAccessCidrs: [], as RestrictedEksCluster does.'
          : `Write ${name} out.`,
    };
  }
  const role = propertyOf(resources, 'ComputeConfig.NodeRoleArn');
  const staysAutomatic = Object.values(propertyOf(resources, 'ComputeConfig.Enabled')).every((enabled) =>
    booleanOf(enabled),
  );
  for (const { clause, isSure } of staysAutomatic && role.before && role.after
    ? changedProperties(resources, ['ComputeConfig.NodeRoleArn'])
    : []) {
    yield {
      kind: isSure ? 'update-fails' : 'unknown',
      message: `${clause}, and EKS refuses another role while Auto Mode is on.`,
      fix: 'Keep the role.',
    };
  }
}

function* severalUpdates(resources: Both<Resource>): Iterable<Effect> {
  const differs = (path: string) => {
    const { before, after } = mapBoth(propertyOf(resources, path), (value) =>
      [...new Set(listOf(value).map(identityOf))].sort().join(),
    );
    return before !== after;
  };
  const kinds = Object.entries(UPDATE_KINDS)
    .filter(([, paths]) => paths.some(differs))
    .map(([kind]) => kind);
  if (kinds.length > 1) {
    yield {
      kind: 'update-fails',
      message: `This changes ${kinds.join(' and ')}, and the cluster resource of aws-eks makes only one kind of update at a time.`,
      fix: 'Deploy them one after another.',
    };
  }
}
