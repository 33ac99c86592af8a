// Whom an endpoint's security groups admit.
import { Declarations, undeclaredIn } from './declarations';
import { peerName } from './named-sources';
import { possibleGroups } from './settings';
import { listPeers, notGiven, UNDO_CHANGE } from './wording';
import { isWholeInternet } from '../../../core/addresses';
import { groupBy, unique } from '../../collections';
import { DeclaredRules } from '../../model/declaration';
import { Peer } from '../../model/peer';
import { SecurityGroup, SecurityGroupRule, subjectsOf } from '../../model/security-group';
import { Subject } from '../../model/subject';
import { covers, Traffic, trafficKey } from '../../model/traffic';
import { Endpoint } from '../../reach/endpoints';
import { inboundRules, rangesOf } from '../../reach/security-groups';
import { Violation } from '../../rule';
import { trafficName } from '../../wording/phrases';

/** A peer, with the rule that admits it. */
export interface Admitted {
  readonly rule: SecurityGroupRule;
  readonly peer: Peer;
}

export function admittedBy(group: SecurityGroup, traffic: Traffic): Admitted[] {
  return inboundRules([group], traffic).flatMap((rule) => rule.peers.map((peer) => ({ rule, peer })));
}

/** The subjects on which an acknowledgement covers these peers. */
export function holdersOf(group: SecurityGroup, unnamed: readonly Admitted[]): Subject[] {
  return unique([...subjectsOf([group]), ...unnamed.map(({ rule }) => rule.origin.subject)]);
}

/** A construct's own groups and rules gain nothing by an override, on any port. */
export function overridden(rules: DeclaredRules): Iterable<Violation> {
  return rules.isOwn ? notGiven(rules.subject, 'sources', Array.from(undeclaredIn(rules), peerName)) : [];
}

const ADD_TO_ACCESS = 'Name that source in "access" and remove the rule, or attach another group.';

/** By how the rule got there. What may be meant is a warning. */
const VERDICTS = {
  changed: { fix: UNDO_CHANGE },
  additional: { fix: ADD_TO_ACCESS, code: 'additional-group-widens-access' },
  shared: { fix: ADD_TO_ACCESS, severity: 'warning' },
} as const;
type Verdict = keyof typeof VERDICTS;

/** For a declared endpoint: whoever its groups admit to its port, and was not named. */
export function* unnamedInGroups(endpoint: Endpoint, declarations: Declarations): Iterable<Violation> {
  const { subject, host, cluster, port } = endpoint;
  const declared = declarations.of(subject)!;
  const named = declarations.namedFor(endpoint);
  const additional = new Set(possibleGroups(declared.additionalGroups));
  // Any other group is reported as a whole.
  const given = new Set([...possibleGroups(declared.groups), cluster?.clusterSecurityGroup]);

  const verdictOn = (group: SecurityGroup, { rule, peer }: Admitted, traffic: Traffic): Verdict | undefined => {
    if (additional.has(group)) {
      // The group may be there for a listener that the user added.
      const isForOwnListener = port !== undefined && declared.ports.includes(port);
      return isForOwnListener && covers(rule, traffic) && !rule.origin.isDefault ? 'additional' : 'shared';
    }
    const holder = declarations.rulesIn(rule.origin.subject);
    // `overridden` reports a construct's own resources.
    if (holder && undeclaredIn(holder).has(peer)) return holder.isOwn ? undefined : 'changed';
    return declarations.authorOf(rule, group, subject) === 'aspect' ? 'changed' : 'shared';
  };
  const isAllowed = (group: SecurityGroup, peer: Peer) => {
    if (cluster && peer.kind === 'security-group' && peer.group === cluster.clusterSecurityGroup) return true;
    return additional.has(group) ? named.includes(peer) : named.covers(peer);
  };

  for (const group of possibleGroups(host.securityGroups).filter((each) => given.has(each))) {
    for (const traffic of endpoint.traffic) {
      const all = admittedBy(group, traffic).filter(({ peer }) => !isAllowed(group, peer));
      for (const [verdict, unnamed] of groupBy(all, (each) => verdictOn(group, each, traffic))) {
        if (!verdict) continue;
        const peers = listPeers(unnamed.map(({ peer }) => peer));
        yield {
          ...VERDICTS[verdict],
          subject,
          related: holdersOf(group, unnamed),
          key: [verdict, group.name, trafficKey(traffic)],
          message: `Security group ${group.name} opens port ${port ?? '(unknown)'} to ${peers}, which its access does not name.`,
        };
      }
    }
  }
}

/** Rules for every address that may exist. `open-to-internet` and `open-to-every-network` report the sure ones. */
export function* conditionallyOpen({ subject, host, traffic: allTraffic }: Endpoint): Iterable<Violation> {
  for (const traffic of allTraffic) {
    for (const group of host.securityGroups) {
      const conditional = inboundRules([group], traffic).filter(({ doubt }) => doubt);
      yield* openToAll(subject, conditional, traffic);
    }
  }
}

export function* openToAll(
  subject: Subject,
  rules: readonly SecurityGroupRule[],
  traffic: Traffic,
): Iterable<Violation> {
  const rule = rules.find((each) => isWholeInternet(rangesOf(each)));
  if (!rule) return;
  const holder = rule.origin.subject;
  yield {
    subject,
    related: [holder],
    key: ['everyone', holder.id, trafficKey(traffic)],
    message: `A rule in ${holder.id} admits every address on ${trafficName(traffic)}${rule.doubt ? ', under a condition' : ''}.`,
    fix: 'Remove the rule, and name those who need access.',
  };
}
