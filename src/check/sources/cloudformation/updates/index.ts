// What CloudFormation really does to a live cluster or load balancer.
import { clusterEffects } from './clusters';
import { loadBalancerEffects } from './load-balancers';
import { changedProperties, moveOf, nameClash, subjectsIn } from './replacement';
import { Effect } from '../../../change';
import { booleanOf, textOf } from '../../../model/data';
import { Host } from '../../../model/host';
import { Both, mapBoth, pairBy } from '../../../pair';
import { TemplateCluster } from '../adapters/clusters';
import { TemplateLoadBalancer } from '../adapters/load-balancers';
import { Resource, resourceOf } from '../template/resource';
import { TYPE } from '../types';

type Updatable = TemplateCluster | TemplateLoadBalancer;

export function* updateEffects(hosts: Both<Updatable>): Iterable<Effect> {
  const { before, after } = hosts;
  if (before.subject.type !== after.subject.type) {
    yield typeChange(subjectsIn(hosts));
    return;
  }
  if ('listeners' in before && 'listeners' in after) yield* loadBalancerEffects({ before, after });
  if ('allowlist' in before && 'allowlist' in after) yield* clusterEffects({ before, after });
  yield* securityGroupEffects(hosts);
}

function typeChange({ before, after }: Both<Resource>): Effect {
  if (before.address !== after.address) {
    return {
      kind: 'replaced',
      message: `It takes the place of ${before.logicalId}, a ${before.type}. Nothing carries over, and its address changes.`,
    };
  }
  return {
    kind: 'update-fails',
    message: `Its type changes from ${before.type} to ${after.type}.`,
    fix: 'Give it a new logical ID, which replaces it.',
  };
}

/** A security group is replaced without harm, unless it has a name. */
function* securityGroupEffects(hosts: Both<Host>): Iterable<Effect> {
  const { before, after } = mapBoth(hosts, ({ securityGroups }) =>
    securityGroups.flatMap(({ written }) => resourceOf(written, TYPE.securityGroup) ?? []),
  );
  const { pairs } = pairBy(
    before,
    after,
    ({ address }) => address,
    ({ properties }) => textOf(properties.GroupName),
  );
  // Its name need only be unique in its VPC.
  for (const groups of pairs.filter((pair) => changedProperties(pair, ['VpcId']).length === 0)) {
    const causes = [...moveOf(groups), ...changedProperties(groups, ['GroupDescription'])];
    yield* nameClash(`The security group ${groups.after.id}`, groups, causes);
  }
}

/** CloudFormation creates the new resource that applies an object, and then deletes the old one with all that it applied. */
export function* applierEffects({ before, after }: Both<Resource>): Iterable<Effect> {
  if (before.address === after.address) return;
  const cause = `The resource that applies it changes from ${before.logicalId} to ${after.logicalId}`;
  const fix = `Keep the logical ID ${before.logicalId} in its stack, or give the object another name too.`;
  yield booleanOf(after.properties.Overwrite)
    ? { kind: 'outage', message: `${cause}. Deleting the old one then deletes the object, and its load balancer.`, fix }
    : { kind: 'update-fails', message: `${cause}, and cannot create an object that exists.`, fix };
}
