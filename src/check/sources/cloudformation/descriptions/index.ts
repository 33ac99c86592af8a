// What `diff` compares of a template's resources, beside their model.
import { accessEntryProvisions, describeStateBucketPolicy, isStateBucketPolicy } from './administrators';
import { describeKubeadmSettings } from './kubeadm';
import { describeListener, describeListenerRule } from './listeners';
import { membershipFinder } from './memberships';
import { pathResourcesAmong } from './on-path';
import { bearingProperties, isModelled, uncomparedProperties, WEB_ACL_ASSOCIATIONS } from './properties';
import { Description } from '../../../description';
import { isMapping, Mapping, resourceNameOf } from '../../../model/data';
import { withoutSizing } from '../../field-list';
import { parseEmbedded } from '../template/embedded';
import { Resource } from '../template/resource';
import { TYPE } from '../types';

/** The Kubernetes source describes what these do. */
const APPLIERS: readonly string[] = [TYPE.kubernetesManifest, TYPE.kubernetesPatch, TYPE.helmChart];

export function describeResources(resources: readonly Resource[]): Description[] {
  const onPath = pathResourcesAmong(resources.filter(({ kind }) => !APPLIERS.includes(kind)));
  const membershipsOf = membershipFinder(resources);
  return resources.map((resource) => {
    const place = onPath.get(resource);
    const description: Description = {
      subject: resource,
      isOnPath: place !== undefined,
      content: contentOf(resource),
      fields: uncomparedProperties(resource),
      provisions: membershipsOf(resource),
      attachedTo: place?.attachedTo,
      // One that is only referred to shows in the field that refers to it.
      comesAndGoesQuietly: isModelled(resource) || place?.isOnlyUsed,
    };
    return { ...description, ...byMeaning(resource, description) };
  });
}

function contentOf(resource: Resource): Mapping {
  const content = { ...bearingProperties(resource), Condition: resource.condition };
  const values = resource.kind === TYPE.helmChart ? parseEmbedded(resource.properties.Values) : undefined;
  return isMapping(values) ? { ...content, Values: withoutSizing(values) } : content;
}

/** For the types of which more can be said than that a field changes. */
function byMeaning(resource: Resource, { fields, isOnPath }: Description): Partial<Description> {
  const { kind, properties } = resource;
  if (kind === TYPE.listener) return describeListener(resource, fields);
  if (kind === TYPE.listenerRule) return describeListenerRule(resource, fields);
  if (kind === TYPE.accessEntry) return { provisions: accessEntryProvisions(resource) };
  if (kind === TYPE.bucket) return describeKubeadmSettings(resource);
  if (isStateBucketPolicy(resource)) return describeStateBucketPolicy(resource);
  if (!WEB_ACL_ASSOCIATIONS.includes(kind) || !isOnPath) return {};

  const { ResourceArn = null, WebACLArn, WebACLId } = properties;
  const clause = `puts the web ACL ${resourceNameOf(WebACLArn ?? WebACLId)} in front of ${resourceNameOf(ResourceArn)}`;
  const details = { WebACLArn, WebACLId };
  return { provisions: [{ effect: 'restricts', key: ['web-acl', ResourceArn], clause, path: [], details }] };
}
