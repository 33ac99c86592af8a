import { CfnResource } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { TYPE } from '../check/sources/cloudformation/types';
import { ACKNOWLEDGED_METADATA_KEY } from '../core/acknowledgement';

const CLUSTER_TYPES: readonly string[] = [TYPE.cluster, TYPE.olderCluster];

/** The resources that make up a construct. Manifests are created under their cluster, but are no part of it. */
export function resourcesOf(construct: IConstruct): CfnResource[] {
  const resources = construct.node.findAll().filter(CfnResource.isCfnResource);
  const isCluster = resources.some(({ cfnResourceType }) => CLUSTER_TYPES.includes(cfnResourceType));
  return isCluster ? resources.filter(({ cfnResourceType }) => cfnResourceType !== TYPE.kubernetesManifest) : resources;
}

export function isEndpoint({ cfnResourceType }: CfnResource): boolean {
  return (
    cfnResourceType.endsWith('::LoadBalancer') || [...CLUSTER_TYPES, TYPE.kubernetesManifest].includes(cfnResourceType)
  );
}

/** An override, because `cfnOptions.metadata = ...`, as other tools' suppressions are often written, would drop plain metadata. */
export function mark(resource: CfnResource, key: string, value: string): void {
  resource.addOverride(`Metadata.${key}`, value);
}

/** Writes an acknowledgement on those of a construct's resources that a finding can be about. */
export function markAcknowledged(resources: readonly CfnResource[], rule: string, reason: string): void {
  const relevant = resources.filter(
    (resource) => isEndpoint(resource) || /^AWS::(EC2|EKS|ElasticLoadBalancing)/.test(resource.cfnResourceType),
  );
  for (const resource of relevant.length > 0 ? relevant : resources) {
    mark(resource, `${ACKNOWLEDGED_METADATA_KEY}.${rule}`, reason);
  }
}

/**
 * Acts now, and again at synthesis for the children added since.
 * An aspect would do, but its priority can clash with those of the user's aspects.
 */
export function nowAndAtSynthesis(construct: IConstruct, action: () => void): void {
  action();
  construct.node.addValidation({
    validate: () => {
      action();
      return [];
    },
  });
}
