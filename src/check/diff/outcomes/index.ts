import { clusterOutcomes } from './clusters';
import { controllerOutcomes } from './kubernetes';
import { balancerOutcomes } from './load-balancers';
import { changedProperties, movedCauses, nameClash } from './replacement';
import { Model } from '../../model';
import { Cluster } from '../../model/aws/clusters';
import { Host } from '../../model/aws/hosts';
import { LoadBalancer } from '../../model/aws/load-balancers';
import { textOf } from '../../model/values';
import { Resource, Subject } from '../../read/inputs';
import { Effect } from '../change';
import { Both, mapBoth, pairBy } from '../pair';
import { isResource, Owner, placeOf } from '../subjects';

/** Makes the function that says what CloudFormation or a controller will really do to one cluster, load balancer or object. */
export function outcomesIn(models: Both<Model>): (owners: Both<Owner>) => Iterable<Effect> {
  const clusters = bySubject<Cluster>(Object.values(models).flatMap(({ aws }: Model) => aws.clusters));
  const balancers = bySubject<LoadBalancer>(Object.values(models).flatMap(({ aws }: Model) => aws.loadBalancers));
  return function* (owners) {
    const { before, after } = mapBoth(owners, ({ subject }) => subject);
    if (isResource(before) && isResource(after) && writtenType(before) !== writtenType(after)) {
      yield placeOf(before) === placeOf(after)
        ? {
            kind: 'update-fails',
            message: `Its type changes from ${writtenType(before)} to ${writtenType(after)}.`,
            fix: 'Give it a new logical ID, which replaces it.',
          }
        : {
            kind: 'replaced',
            message: `It takes the place of ${before.logicalId}, a ${writtenType(before)}. Nothing carries over, and its address changes.`,
          };
      return;
    }
    const cluster = both(clusters.get(before), clusters.get(after));
    if (cluster) yield* [...clusterOutcomes(cluster), ...groupOutcomes(cluster)];
    const balancer = both(balancers.get(before), balancers.get(after));
    if (balancer) yield* [...balancerOutcomes(balancer), ...groupOutcomes(balancer)];
    const endpoints = mapBoth(
      owners,
      ({ endpoints: [first] }, side) => first && models[side].kubernetes.detailsOf(first),
    );
    const object = both(endpoints.before, endpoints.after);
    if (object) yield* controllerOutcomes(object);
  };
}

function bySubject<Item extends Host>(hosts: readonly Item[]): Map<Subject, Item> {
  return new Map(hosts.map((host) => [host.resource, host]));
}

function both<Item>(before: Item | undefined, after: Item | undefined): Both<Item> | undefined {
  return before && after && { before, after };
}

function writtenType({ type, customType }: Resource): string {
  return customType ?? type;
}

/** A security group is replaced without harm, unless it has a name. */
function groupOutcomes(hosts: Both<Host>): Effect[] {
  const { before, after } = mapBoth(hosts, ({ groups }) => groups.flatMap(({ resource }) => resource ?? []));
  return pairBy(before, after, placeOf, ({ properties }) => textOf(properties.GroupName))
    .pairs // Its name need only be unique in its VPC.
    .filter((groups) => changedProperties(groups, ['VpcId']).length === 0)
    .flatMap(
      (groups) =>
        nameClash(`The security group ${groups.after.id}`, groups, [
          ...movedCauses(groups),
          ...changedProperties(groups, ['GroupDescription']),
        ]) ?? [],
    );
}
