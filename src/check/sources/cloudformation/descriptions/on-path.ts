// Which resources may bear on an endpoint. A type that is not listed here does, once a reference ties it to one.
import { isStateBucketPolicy } from './administrators';
import { bearingProperties, WEB_ACL_ASSOCIATIONS } from './properties';
import { groupBy, memoize, unique } from '../../../collections';
import { nameOf, textOf } from '../../../model/data';
import { isHarmlessService } from '../bearing';
import { leavesOf } from '../template/references';
import { Resource, resourceOf } from '../template/resource';
import { TYPE } from '../types';

/**
 * - `endpoint`: a part of one. Anything but a bystander may attach to it.
 * - `network`: many things lie in a network without changing it, so only other parts of a network attach to it.
 * - `machine`: what it refers to is its own business, except for its network.
 * - `identity`: it counts where an access entry names it.
 * - `bystander`: it watches, names or calls an endpoint, or stores data, and lets nobody in.
 * - `other`: not known.
 */
type Role = 'endpoint' | 'network' | 'machine' | 'identity' | 'bystander' | 'other';

const MACHINES = [
  TYPE.autoScalingGroup,
  TYPE.ecsService,
  TYPE.instance,
  TYPE.launchConfiguration,
  TYPE.launchTemplate,
  TYPE.networkInterface,
  TYPE.nodegroup,
];

/** The first that matches holds. */
const ROLES: [Role, RegExp][] = [
  ['machine', new RegExp(`^(${MACHINES.join('|')})$`)],
  ['identity', /^AWS::IAM::Role$/],
  // A listener's sign-in admits whom its user pool does.
  ['other', /^AWS::Cognito::/],
  ['bystander', /^AWS::(AutoScaling|CloudFormation)::/],
  ['bystander', /^AWS::EKS::(Addon|FargateProfile|PodIdentityAssociation)$/],
  ['bystander', /^AWS::EC2::(DHCPOptions|VPCDHCPOptionsAssociation|FlowLog|KeyPair|NatGateway|Volume\w*|VPCEndpoint)$/],
  ['bystander', /^AWS::(WAFv2|NetworkFirewall)::LoggingConfiguration$|^AWS::ApiGateway(V2)?::Deployment$/],
  ['bystander', /^Custom::(CrossRegionExport|LogRetention|S3Auto|CDKBucket|AWSCDKOpenIdConnect|AWSCDKCfnJson)/],
  ['bystander', /^Custom::(AWSCDK-EKS-(KubernetesObjectValue|FargateProfile)|VpcRestrictDefaultSG)$/],
  ['endpoint', /^AWS::(ElasticLoadBalancing(V2)?|EKS|GlobalAccelerator)::/],
  ['network', /^AWS::(EC2|NetworkFirewall|NetworkManager|RAM)::/],
];

const roleOf = memoize(({ kind }: Resource): Role => {
  const [provider, service = ''] = kind.split('::');
  const fallback = provider === 'AWS' && isHarmlessService(service) ? 'bystander' : 'other';
  return ROLES.find(([, types]) => types.test(kind))?.[0] ?? fallback;
});

/** How a resource comes to be on a path. */
interface Place {
  /** Those on a path that it attaches to. */
  readonly attachedTo: readonly Resource[];
  /** Whether it does nothing until something refers to it. */
  readonly isOnlyUsed: boolean;
}

export function pathResourcesAmong(resources: readonly Resource[]): Map<Resource, Place> {
  const references = resources
    .filter((from) => roleOf(from) !== 'bystander' && roleOf(from) !== 'identity')
    .flatMap((from) => referredToBy(from).map((to) => ({ from, to })));
  const inbound = groupBy(references, ({ to }) => to);

  // An Ingress names its web ACL in an annotation, and a web ACL its lists, often in another input.
  const isLoneFirewall = (resource: Resource) =>
    resource.kind.startsWith('AWS::WAFv2::') && resource.properties.Scope === 'REGIONAL' && !inbound.has(resource);
  // What is in front of an endpoint may have more in front of it. What it only uses may have other users.
  const fronts = new Set(resources.filter((resource) => roleOf(resource) === 'endpoint' || frontsOutsider(resource)));
  for (const front of fronts) {
    for (const { from } of inbound.get(front) ?? []) if (roleOf(from) === 'other') fronts.add(from);
  }
  const attaches = (from: Resource, to: Resource) => {
    if (fronts.has(to)) return true;
    if (roleOf(to) !== 'network' && roleOf(to) !== 'machine') return false;
    return roleOf(from) === 'network' || from.kind.startsWith('Custom::');
  };

  const onPath = new Set([...fronts, ...resources.filter(isLoneFirewall), ...resources.filter(isStateBucketPolicy)]);
  for (const resource of onPath) {
    for (const to of referredToBy(resource)) if (uses(resource, to)) onPath.add(to);
    for (const { from } of inbound.get(resource) ?? []) if (attaches(from, resource)) onPath.add(from);
  }
  const placeOf = (from: Resource): Place => {
    const attachedTo = referredToBy(from).filter((to) => onPath.has(to) && attaches(from, to));
    const actsByItself = fronts.has(from) && !from.kind.endsWith('::TrustStore');
    return { attachedTo, isOnlyUsed: attachedTo.length === 0 && !actsByItself };
  };
  return new Map(Array.from(onPath, (resource) => [resource, placeOf(resource)]));
}

const LOAD_BALANCER_NAME = /:elasticloadbalancing:|\.elb\.([\w-]+\.)?amazonaws\.com/;

/** Whether it attaches to a load balancer that is not in the input, as one that a controller builds never is. */
function frontsOutsider(resource: Resource): boolean {
  if (roleOf(resource) !== 'other') return false;
  if (WEB_ACL_ASSOCIATIONS.includes(resource.kind)) {
    const target = resource.properties.ResourceArn;
    return (
      !leavesOf(target).some((leaf) => resourceOf(leaf)) && !/^arn:[^:]*:(?!elasticloadbalancing)/.test(nameOf(target))
    );
  }
  return leavesOf(bearingProperties(resource)).some((leaf) => LOAD_BALANCER_NAME.test(textOf(leaf) ?? ''));
}

function uses(from: Resource, to: Resource): boolean {
  const role = roleOf(to);
  if (role === 'identity') return from.kind === TYPE.accessEntry;
  return role === 'other' ? roleOf(from) !== 'machine' && roleOf(from) !== 'identity' : role !== 'bystander';
}

const referredToBy = memoize((resource: Resource) =>
  unique(leavesOf(bearingProperties(resource)).flatMap((leaf) => resourceOf(leaf) ?? [])),
);
