// What a part that is not read may do to the endpoints, and to the groups that AWS makes.
import { groupBy, memoize } from '../../../collections';
import { resourceKeyOf, Written } from '../../../model/data';
import { Subject } from '../../../model/subject';
import { Uncertainty } from '../../../model/uncertainty';
import { Resources } from '../resources';
import { referencesIn, resourcesIn } from '../template/references';
import { Resource, resourceOf } from '../template/resource';
import { TYPE } from '../types';

/** What EKS and Elastic Load Balancing manage beside the settings that decide who can connect. */
const OTHER_OBJECT = /access(entry|policy)|nodegroup|fargate|identityprovider|encryption|target|instances|certificate/i;

const CLUSTER_CALL = /^eks:|^[^:]*(cluster|publicaccess)/i;
const BALANCER_CALL =
  /^(elb|elasticloadbalancing)\w*:|^[^:]*(listener|loadbalancer)|^set(securitygroup|subnet|ipaddress)/i;
const GROUP_CALL = /securitygroup|^ec2:\w*\*/i;

const BALANCER_TYPES = [TYPE.loadBalancer, TYPE.classicLoadBalancer];
const ENDPOINT_KINDS = [
  { types: [TYPE.cluster], operations: CLUSTER_CALL },
  { types: BALANCER_TYPES, operations: BALANCER_CALL },
];

/** Why a cluster's or a load balancer's settings may be other than its template says. */
export function reconfigurationOf(resources: Resources, endpoint: Resource): Uncertainty | undefined {
  const reconfigurers = reconfigurersIn(resources);
  const [first] = reconfigurers.get(endpoint) ?? reconfigurers.get(endpoint.kind) ?? [];
  return first && { kind: 'may-reconfigure', by: first.subject.id };
}

/** By the endpoint, or by its type for a call that may be for any. */
const reconfigurersIn = memoize(({ unread }: Resources) => {
  const changes = unread.flatMap(({ subject, calls = [], uses }) => {
    const ofListeners = uses.flatMap(({ properties }) => resourcesIn(properties.LoadBalancerArn, TYPE.loadBalancer));
    const names = operationNames(calls).filter((name) => !OTHER_OBJECT.test(name));
    return ENDPOINT_KINDS.flatMap(({ types, operations }) => {
      const given = [...uses, ...ofListeners].filter(({ kind }) => types.some((type) => type === kind));
      const isCalled = names.some((name) => operations.test(name));
      if (!isCalled && !names.includes('*')) return [];
      // A call that is given none finds its endpoint by a name.
      const changed: readonly (Resource | string)[] = isCalled && given.length === 0 ? types : given;
      return changed.map((endpoint) => ({ endpoint, subject }));
    });
  });
  return groupBy(changes, ({ endpoint }) => endpoint);
});

function operationNames(calls: readonly string[]): string[] {
  return calls.map((call) => call.replace(/[-_ ]/g, ''));
}

/** A part that may add rules to a cluster's own group or a VPC's default group. */
export function unreadUserOfImplicitGroup(resources: Resources, id: Written): Subject | undefined {
  return implicitGroupUsersIn(resources).get(resourceKeyOf(id));
}

const implicitGroupUsersIn = memoize(({ unread }: Resources) => {
  const users = unread.flatMap(({ subject, calls = [], uses }) => {
    const references = subject instanceof Resource ? referencesIn(subject.properties) : [];
    const used = new Set<Subject>(uses);
    const given = references.filter((reference) => used.has(reference.subject) || resourceOf(reference, TYPE.vpc));
    // With a cluster's name, it can look the group up.
    const clusters = operationNames(calls).some((name) => GROUP_CALL.test(name))
      ? uses.filter(({ kind }) => kind === TYPE.cluster)
      : [];
    const ids = [...given, ...clusters.map((cluster) => cluster.reference('ClusterSecurityGroupId'))];
    return ids.map((id) => [resourceKeyOf(id), subject] as const);
  });
  return new Map(users);
});
