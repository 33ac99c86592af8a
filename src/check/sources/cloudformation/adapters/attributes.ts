import { ATTRIBUTES } from '../../../../core/controllers';
import { isUnresolved, listOf } from '../../../model/data';
import { at, Cursor } from '../../cursor';
import { Resource } from '../template/resource';

/** The keys of load balancer, listener and target group attributes. `idleTimeout` is that of a TCP listener. */
export const ATTRIBUTE = {
  ...ATTRIBUTES,
  applicationIdleTimeout: 'idle_timeout.timeout_seconds',
  clientKeepAlive: 'client_keep_alive.seconds',
  draining: 'deregistration_delay.timeout_seconds',
} as const;

/** One attribute of a list, which messages call by its key. Where an item is unknown, so is a key that no other item has. */
export function attributeIn(list: Cursor, key: string): Cursor {
  const items = list.items();
  const found = items.find((item) => at(item.written, 'Key') === key);
  const unknownKey = items.map((item) => at(item.written, 'Key')).find(isUnresolved);
  return (found ? found.at('Value') : list.holding(unknownKey)).named(key);
}

/** Whether a list of attributes surely has a key. */
export function hasAttribute(list: Cursor, key: string): boolean {
  return listOf(list.written).some((item) => at(item, 'Key') === key);
}

export function balancerAttribute(balancer: Resource, key: string): Cursor {
  return attributeIn(balancer.at('LoadBalancerAttributes'), key);
}
