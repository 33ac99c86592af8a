import { OPEN, Path, doubtHop } from './path';
import { EVERYBODY, exactly, IPV4, IPV6, passing, PeerSet } from './peer-set';
import { groupsAdmit, groupsPath } from './security-groups';
import { clientOf } from './walk';
import { AddressSet } from '../../core/addresses';
import { cached, memoize } from '../collections';
import { Listener, LoadBalancer, Target, TargetGroup } from '../model/load-balancer';
import { Traffic, Transport } from '../model/traffic';
import { Uncertainty } from '../model/uncertainty';

/** Many listeners may forward to one group with many targets. */
const pathsBehind = memoize((_balancer: LoadBalancer) => ({
  tcp: new Map<TargetGroup, Path>(),
  udp: new Map<TargetGroup, Path>(),
}));

/** Where a Network Load Balancer preserves client addresses, its targets' groups filter clients too. */
export function targetsPath(balancer: LoadBalancer, { targetGroups }: Listener, { transport }: Traffic): Path {
  if (balancer.type !== 'network' || targetGroups.length === 0) return OPEN;
  const known = pathsBehind(balancer)[transport];
  return { any: targetGroups.map((group) => cached(known, group, () => targetGroupPath(balancer, group, transport))) };
}

function targetGroupPath(balancer: LoadBalancer, group: TargetGroup, transport: Transport): Path {
  const { name, subject, preservesClients, family, targets } = group;
  if (!subject) return unseenTargets(balancer, { kind: 'outside-input', what: 'target-group', name });
  if (preservesClients.value === false) return OPEN;
  if (preservesClients.unknown || family.unknown) {
    return unseenTargets(balancer, { kind: 'client-preservation', targetGroup: name });
  }

  const filtered =
    targets.length === 0
      ? unseenTargets(balancer, { kind: 'outside-input', what: 'targets', name })
      : { any: targets.map((target) => targetPath(balancer, target, transport)) };
  // A client of the other address family arrives from the load balancer's own address.
  return { any: [filtered, { kind: 'address-translation', name, passes: exactly(family.value === 4 ? IPV6 : IPV4) }] };
}

function targetPath(balancer: LoadBalancer, { name, host, port, doubt }: Target, transport: Transport): Path {
  if (!host) return unseenTargets(balancer, { kind: 'outside-input', what: 'target-security-groups', name });
  const groups = host.securityGroups;
  const traffic = { transport, port };
  if (groups.length === 0 || mayAdmitGroupsOf(balancer, groupsAdmit(groups, 'ingress', traffic))) return OPEN;
  return {
    all: [doubtHop(doubt), { kind: 'target', name, passes: EVERYBODY }, groupsPath(groups, 'ingress', traffic)],
  };
}

/** Targets that are not in the input leave a doubt only where nothing else filters the clients. */
function unseenTargets({ securityGroups }: LoadBalancer, because: Uncertainty): Path {
  return securityGroups.length > 0 ? OPEN : doubtHop({ kind: 'no-security-group', because });
}

/** Whether a target may have a rule that names the load balancer's group, which admits whoever comes through it. */
export function mayAdmitGroupsOf(balancer: LoadBalancer, { named, doubts }: PeerSet): boolean {
  if (balancer.securityGroups.length === 0) return false;
  return doubts.length > 0 || !passing(exactly(AddressSet.EMPTY, named), clientOf(balancer)).possible.isEmpty;
}
