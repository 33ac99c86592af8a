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

export function groupsGate(
  catalog: Catalog,
  { groups }: Pick<Host, 'groups'>,
  direction: Direction,
  traffic: Traffic,
): Gate {
  return groups.length === 0 ? OPEN : groupsStep(catalog, groups, direction, traffic);
}

function aclsGate(catalog: Catalog, { subnets }: Host, role: 'server' | 'client', traffic: Traffic): Gate {
  return subnets.length === 0 ? OPEN : { any: subnets.map((subnet) => aclGate(catalog, subnet, role, traffic)) };
}

/** Why one host surely cannot connect to another over their private addresses, as a clause. Undefined if it can, or may. */
export function whyBlocked(catalog: Catalog, from: Host, to: Host, traffic: Traffic): string | undefined {
  return (
    whyCannotSend(catalog, from, to, traffic) ??
    whyStopped(
      { all: [aclsGate(catalog, to, 'server', traffic), groupsGate(catalog, to, 'ingress', traffic)] },
      travellerOf(from),
    )
  );
}

function clausesOf({ steps }: Trace): string {
  return steps.slice(0, 2).join(', and ');
}

/** Why a host surely cannot send to another, by its own groups or network ACLs. */
export function whyCannotSend(catalog: Catalog, from: Host, to: Host, traffic: Traffic): string | undefined {
  return whyStopped(
    { all: [groupsGate(catalog, from, 'egress', traffic), aclsGate(catalog, from, 'client', traffic)] },
    travellerOf(to),
  );
}

/** Why someone surely does not get through a gate. */
export function whyStopped(gate: Gate, who: Traveller): string | undefined {
  return verdictAt(gate, who) === 'blocked' ? clausesOf(walk(gate, who)) : undefined;
}
