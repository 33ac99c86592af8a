import { IConstruct } from 'constructs';

const claims = new WeakMap<object, Map<string, IConstruct>>();

/** Gives a key within a cluster or target group to the first construct that asks. Returns the holder, if that is another. */
export function rivalFor(within: object, key: string, claimant: IConstruct): IConstruct | undefined {
  const holders = claims.get(within) ?? new Map<string, IConstruct>();
  const holder = holders.get(key) ?? claimant;
  claims.set(within, holders.set(key, holder));
  return holder === claimant ? undefined : holder;
}
