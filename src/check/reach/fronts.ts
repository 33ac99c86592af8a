import { groupBy } from '../collections';
import { Listener, LoadBalancer, Target } from '../model/load-balancer';
import { covers, filterFor, tcp } from '../model/traffic';

/** A Network Load Balancer's listener that forwards to an Application Load Balancer, with only that target group. */
export interface Front {
  readonly balancer: LoadBalancer;
  readonly listener: Listener;
  readonly target: Target;
}

/** Makes the function that gives the Network Load Balancers that forward to a listener, or may. */
export function frontFinder(
  balancers: readonly LoadBalancer[],
): (balancer: LoadBalancer, listener: Listener) => Front[] {
  const fronts = balancers.filter(({ type }) => type === 'network').flatMap((balancer) => [...frontsOf(balancer)]);
  const byTarget = groupBy(fronts, ({ target }) => target.host?.subject);
  return ({ subject, type }, { port }) => {
    const candidates = type === 'application' ? (byTarget.get(subject) ?? []) : [];
    return candidates.filter(({ target }) => covers(filterFor(tcp(port)), tcp(target.port)) !== false);
  };
}

function* frontsOf(balancer: LoadBalancer): Iterable<Front> {
  for (const listener of balancer.listeners) {
    for (const group of listener.targetGroups.filter(({ targetType }) => targetType.value === 'alb')) {
      for (const target of group.targets) yield { balancer, target, listener: { ...listener, targetGroups: [group] } };
    }
  }
}
