import { NamedSources } from './named-sources';
import { listPeers } from './wording';
import { ListenerEndpoint } from '../../reach/endpoints';
import { inboundRules } from '../../reach/security-groups';
import { Violation } from '../../rule';

/** For another endpoint that forwards to the same targets, and admits more. */
export function* secondEndpoint(
  { subject }: ListenerEndpoint,
  other: ListenerEndpoint,
  targets: string,
  named: NamedSources,
): Iterable<Violation> {
  // Of a private and a public endpoint that were both declared, the private one has the finding.
  if (subject.declared === 'allowlist' && other.subject.declared === 'private') return;
  const clients = unnamedClientsOf(other, named);
  if (clients === undefined) return;
  yield {
    subject,
    related: [other.subject, ...other.related],
    key: ['second-endpoint', other.subject.id, other.port],
    severity: 'warning',
    message: `Its access does not name ${clients}, but ${other.subject.id} forwards them to the same targets: ${targets}.`,
    fix: `Remove the other load balancer, or give both the same sources. An acknowledgement belongs on ${other.subject.id}.`,
  };
}

function unnamedClientsOf({ host, traffic, sources }: ListenerEndpoint, named: NamedSources): string | undefined {
  const groups = host.securityGroups;
  const admitted = traffic.flatMap((each) => inboundRules(groups, each)).flatMap(({ peers }) => peers);
  const unnamed = admitted.filter((peer) => !named.covers(peer));
  if (unnamed.length > 0) return listPeers(unnamed);
  const isFiltered = groups.length > 0 && groups.every(({ ingress }) => !ingress.unseen);
  if (isFiltered || named.ranges.contains(sources.possible)) return undefined;
  return groups.length === 0
    ? 'all who can reach a load balancer without a security group'
    : 'clients that are unknown';
}
