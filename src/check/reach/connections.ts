// Connections between two hosts, over their private addresses.
import { networkAclPath } from './network-acls';
import { OPEN, Path } from './path';
import { groupsPath } from './security-groups';
import { Blockage, blockageOn, clientOf } from './walk';
import { Host } from '../model/host';
import { Traffic } from '../model/traffic';

/** Why one host surely cannot connect to another. Undefined if it can, or may. */
export function whyBlocked(from: Host, to: Host, traffic: Traffic): Blockage | undefined {
  const inbound = { all: [networkAclsPath(to, 'server', traffic), groupsPath(to.securityGroups, 'ingress', traffic)] };
  return whyCannotSend(from, to, traffic) ?? blockageOn(inbound, clientOf(from));
}

/** Why a host's own groups or network ACLs surely keep it from sending to another. */
export function whyCannotSend(from: Host, to: Host, traffic: Traffic): Blockage | undefined {
  const outbound = {
    all: [groupsPath(from.securityGroups, 'egress', traffic), networkAclsPath(from, 'client', traffic)],
  };
  return blockageOn(outbound, clientOf(to));
}

function networkAclsPath({ subnets }: Host, role: 'server' | 'client', traffic: Traffic): Path {
  return subnets.length === 0 ? OPEN : { any: subnets.map((subnet) => networkAclPath(subnet, role, traffic)) };
}
