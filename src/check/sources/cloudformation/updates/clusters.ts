import { refusedByEks } from './one-way-settings';
import {
  changedProperties,
  describeCauses,
  isSurelyReplaced,
  keepsItsName,
  moveOf,
  propertyOf,
  replacementEffects,
  subjectsIn,
} from './replacement';
import { Effect } from '../../../change';
import { unique } from '../../../collections';
import { booleanOf, identityOf, isAbsent, listOf, resourceKeyOf, resourceNameOf, Written } from '../../../model/data';
import { Both, differ, mapBoth, pairBy } from '../../../pair';
import { TemplateCluster } from '../adapters/clusters';
import { Resource } from '../template/resource';
import { TYPE } from '../types';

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

export function* clusterEffects(clusters: Both<TemplateCluster>): Iterable<Effect> {
  const resources = subjectsIn(clusters);
  const isOlderModule = resources.after.type === TYPE.olderCluster;
  const move = moveOf(resources);
  if (isOlderModule && move.length === 0 && differ(propertyOf(resources, 'EncryptionConfig'))) {
    yield {
      kind: 'update-fails',
      message: 'EncryptionConfig changes, which the cluster resource of aws-eks refuses.',
      fix: 'Keep it as it was.',
    };
    return;
  }

  const createOnly = isOlderModule ? createOnlyInOlderModule(resources) : [...CREATE_ONLY, ...BOOTSTRAP_FLAGS];
  const causes = [...move, ...changedProperties(resources, createOnly)];
  yield* replacementEffects('The cluster', resources, causes, 'The new one is empty, and has another address.');
  if (!isSurelyReplaced(causes)) {
    yield* isOlderModule ? severalUpdates(resources) : refusedByCloudFormation(clusters);
    yield* refusedByEks(clusters);
    yield* movedAccessEntries(clusters);
  } else if (!keepsItsName(resources)) {
    yield {
      kind: 'outage',
      message: 'The old cluster is deleted with all that runs in it, unless a DeletionPolicy keeps it.',
    };
  }
}

/** The handler of `aws-eks`, unlike CloudFormation, knows that the bootstrap flags default to true. */
function createOnlyInOlderModule(resources: Both<Resource>): string[] {
  const isEverOff = (flag: string) =>
    Object.values(propertyOf(resources, flag)).some((value) => !booleanOf(value, true));
  return ['Name', 'RoleArn', ...BOOTSTRAP_FLAGS.filter(isEverOff)];
}

function* refusedByCloudFormation(clusters: Both<TemplateCluster>): Iterable<Effect> {
  const resources = subjectsIn(clusters);
  for (const name of ENDPOINT_PROPERTIES) {
    const { before, after } = propertyOf(resources, `ResourcesVpcConfig.${name}`);
    if (isAbsent(before) || !isAbsent(after)) continue;
    const isUnused = name === 'PublicAccessCidrs' && clusters.after.publicAccess.value === false;
    yield {
      kind: 'update-fails',
      message: `${name} is dropped, and a cluster that has had it must keep it.`,
      fix: isUnused ? 'Write PublicAccessCidrs: [], as RestrictedEksCluster does.' : `Write ${name} out.`,
    };
  }

  const role = propertyOf(resources, 'ComputeConfig.NodeRoleArn');
  const keepsAutoMode = Object.values(propertyOf(resources, 'ComputeConfig.Enabled')).every((enabled) =>
    booleanOf(enabled),
  );
  const causes =
    keepsAutoMode && role.before && role.after ? changedProperties(resources, ['ComputeConfig.NodeRoleArn']) : [];
  if (causes.length === 0) return;
  yield {
    kind: isSurelyReplaced(causes) ? 'update-fails' : 'unknown',
    message: `${describeCauses(causes)}, and EKS refuses another role while Auto Mode is on.`,
    fix: 'Keep the role.',
  };
}

/** CloudFormation creates the new entry while the old one exists. */
function* movedAccessEntries(clusters: Both<TemplateCluster>): Iterable<Effect> {
  const { before, after } = mapBoth(clusters, ({ accessEntries }) => accessEntries);
  const { pairs } = pairBy(before, after, ({ properties }) => resourceKeyOf(properties.PrincipalArn));
  for (const entries of pairs) {
    const causes = moveOf(entries);
    if (causes.length === 0) continue;
    const principal = resourceNameOf(entries.after.properties.PrincipalArn);
    yield {
      kind: 'update-fails',
      message: `${entries.after.id} is made anew, since ${describeCauses(causes)}, but ${principal} already has an access entry.`,
      fix: `Keep the logical ID ${entries.before.logicalId} in its stack, or remove the entry in a deployment before.`,
    };
  }
}

function* severalUpdates(resources: Both<Resource>): Iterable<Effect> {
  const contentsOf = (value: Written) => unique(listOf(value).map(identityOf)).sort().join();
  const changes = (property: string) => differ(mapBoth(propertyOf(resources, property), contentsOf));
  const kinds = Object.entries(UPDATE_KINDS).flatMap(([kind, properties]) => (properties.some(changes) ? kind : []));
  if (kinds.length <= 1) return;
  yield {
    kind: 'update-fails',
    message: `This changes ${kinds.join(' and ')}, and the cluster resource of aws-eks makes only one kind of update at a time.`,
    fix: 'Deploy them one after another.',
  };
}
