import { OPEN, Path } from './path';
import { either, EVERYBODY, NOBODY, PeerSet, perhaps, unite } from './peer-set';
import { peerSetOf } from './peers';
import { cached, groupBy, memoize } from '../collections';
import { Listener, LoadBalancer, trafficOf } from '../model/load-balancer';
import { Direction, RuleSet, SecurityGroup, SecurityGroupRule } from '../model/security-group';
import { covers, portsOf, Traffic, trafficKey, whyCoverageUnknown } from '../model/traffic';

/** A group may have thousands of rules, so those for one port are indexed by it. The others are under `undefined`. */
const byPort = memoize((rules: readonly SecurityGroupRule[]) =>
  groupBy(rules, (rule) => {
    const ports = portsOf(rule);
    return ports && ports.min === ports.max && !rule.protocol.unknown ? ports.min : undefined;
  }),
);

/** The rules that apply to the traffic, or may. */
export function rulesFor(rules: readonly SecurityGroupRule[] | undefined, traffic: Traffic): SecurityGroupRule[] {
  if (!rules) return [];
  const port = traffic.port.value;
  const candidates = port === undefined ? rules : [port, undefined].flatMap((key) => byPort(rules).get(key) ?? []);
  return candidates.filter((rule) => covers(rule, traffic) !== false);
}

/** The inbound rules of some groups that apply to the traffic, or may. */
export function inboundRules(groups: readonly SecurityGroup[], traffic: Traffic): SecurityGroupRule[] {
  return groups.flatMap(({ ingress }) => rulesFor(ingress.rules, traffic));
}

/** Who a rule surely names, whether or not the rule itself surely exists. */
export function rangesOf({ peers }: SecurityGroupRule): PeerSet['sure'] {
  return peerSetOf(peers).sure;
}

const answersFor = memoize((_rules: object) => new Map<string, PeerSet>());

function admittedBy(ruleSet: RuleSet, traffic: Traffic): PeerSet {
  const { rules, unseen, unassigned } = ruleSet;
  return cached(answersFor(ruleSet), trafficKey(traffic), () =>
    unite([
      ...rulesFor(rules, traffic).map((rule) =>
        perhaps(peerSetOf(rule.peers), rule.doubt ?? whyCoverageUnknown(rule, traffic)),
      ),
      unseen ? perhaps(EVERYBODY, unseen) : NOBODY,
      unassigned ? admittedByUnassigned(unassigned, traffic) : NOBODY,
    ]),
  );
}

/** Many groups share these rules. One of their doubts is enough to say why. */
function admittedByUnassigned(unassigned: readonly SecurityGroupRule[], traffic: Traffic): PeerSet {
  return cached(answersFor(unassigned), trafficKey(traffic), () => {
    const rules = rulesFor(unassigned, traffic);
    return perhaps(unite(rules.map(({ peers }) => peerSetOf(peers))), rules[0]?.doubt);
  });
}

/** Who the rules of some groups let in, or let their members reach. */
export function groupsAdmit(groups: readonly SecurityGroup[], direction: Direction, traffic: Traffic): PeerSet {
  return unite(groups.map((group) => admittedBy(group[direction], traffic)));
}

/** Who a load balancer's groups admit to any of its listeners. */
export function groupsAdmitToListeners({ securityGroups, listeners }: LoadBalancer): PeerSet {
  return unite(listeners.flatMap(trafficOf).map((traffic) => groupsAdmit(securityGroups, 'ingress', traffic)));
}

/** The groups of one network interface. One without any filters nobody. */
export function groupsPath(groups: readonly SecurityGroup[], direction: Direction, traffic: Traffic): Path {
  if (groups.length === 0) return OPEN;
  return { kind: 'security-group', groups, direction, traffic, passes: groupsAdmit(groups, direction, traffic) };
}

/** The groups that guard a listener, allowing for those that may stand in for them. */
export function listenerGroupsPath(
  { securityGroups: groups }: LoadBalancer,
  { alternatives = [] }: Listener,
  traffic: Traffic,
): Path {
  if (alternatives.length === 0) return groupsPath(groups, 'ingress', traffic);
  const filtered = (some: readonly SecurityGroup[]) =>
    some.length === 0 ? EVERYBODY : groupsAdmit(some, 'ingress', traffic);
  let passes = filtered(groups);
  for (const { securityGroups, doubt } of alternatives) passes = either(passes, filtered(securityGroups), doubt);
  return groups.length === 0
    ? { kind: 'doubt', passes }
    : { kind: 'security-group', groups, direction: 'ingress', traffic, passes };
}
