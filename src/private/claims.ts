import { IConstruct } from 'constructs';

const claims = new WeakMap<object, Map<string, IConstruct>>();

/**
 * Reserves a key, such as a Service's name within a cluster, for the first construct that asks.
 * Returns the construct that already holds it, or undefined if the claim succeeds.
 */
export function claim(within: object, key: string, claimant: IConstruct): IConstruct | undefined {
  const holders = claims.get(within) ?? new Map<string, IConstruct>();
  const holder = holders.get(key) ?? claimant;
  claims.set(within, holders.set(key, holder));
  return holder === claimant ? undefined : holder;
}
