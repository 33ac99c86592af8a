// What a deployer or a controller really does to a live cluster, load balancer or object.
import { controllerEffects, replacementEffects } from './controllers';
import { deployerEffects, fateOf } from './sides';
import { Effect } from '../change';
import { Owner, Successors } from './subjects';
import { isControllerBalancer } from '../controllers/balancer';
import { Both, mapBoth } from '../pair';
import { Reading } from '../sources';

export function updateEffects(readings: Both<Reading>, owners: Both<Owner>): Effect[] {
  const byDeployer = () =>
    deployerEffects(
      readings,
      mapBoth(owners, ({ subject }) => subject),
    );
  const { before, after } = mapBoth(owners, ({ endpoints }) => endpoints[0]?.balancer);
  if (!isControllerBalancer(before) || !isControllerBalancer(after)) return byDeployer();

  const replacement = replacementEffects({ before: before.object, after: after.object });
  return replacement.length > 0 ? replacement : [...byDeployer(), ...controllerEffects({ before, after })];
}

/** Closing a port narrows access. Losing a whole cluster or load balancer is more than that, and is also how a wrong path looks. */
export function removalEffects(owner: Owner | undefined, successors: Successors): Effect[] {
  if (!owner?.endpoints.length) return [];
  const { subject } = owner;
  const message = successors.has(subject)
    ? 'It no longer has a load balancer, so its address goes away.'
    : `It is removed: ${fateOf(subject)}.`;
  return [{ kind: 'outage', message }];
}
