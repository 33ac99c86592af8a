import { Catalog } from './catalog';
import { Gate, OPEN } from './gate';
import { Host } from './hosts';
import { aclGate } from './network-acls';
import { Direction, groupsStep } from './security-groups';
import { addressesIn } from './subnets';
import { Traffic } from './traffic';
import { Trace, Traveller, verdictAt, walk } from './walk';

export function travellerOf({ resource, subnets, groups }: Host): Traveller {
  return { name: resource.id, addresses: addressesIn(subnets), groups };
}

export function groupsGate(catalog: Catalog, { groups }: Pick<Host, 'groups'>, direction: Direction, traffic: Traffic): Gate {
  return groups.length === 0 ? OPEN : groupsStep(catalog, groups, direction, traffic);
}

export function aclsGate(catalog: Catalog, { subnets }: Host, role: 'server' | 'client', traffic: Traffic): Gate {
  return subnets.length === 0 ? OPEN : { any: subnets.map((subnet) => aclGate(catalog, subnet, role, traffic)) };
}

/** Why one host surely cannot connect to another over their private addresses, as a clause. Undefined if it can, or may. */
export function whyBlocked(catalog: Catalog, from: Host, to: Host, traffic: Traffic): string | undefined {
  const sides: [Gate, Traveller][] = [
    [{ all: [groupsGate(catalog, from, 'egress', traffic), aclsGate(catalog, from, 'client', traffic)] }, travellerOf(to)],
    [{ all: [aclsGate(catalog, to, 'server', traffic), groupsGate(catalog, to, 'ingress', traffic)] }, travellerOf(from)],
  ];
  const blocked = sides.find(([gate, who]) => verdictAt(gate, who) === 'blocked');
  return blocked && clausesOf(walk(...blocked));
}

export function clausesOf({ steps }: Trace): string {
  return steps.slice(0, 2).join(', and ');
}
