import { unique } from '../collections';
import { undeclaredByRules, undeclaredGroups, undeclaredPeers, undeclaredSources } from './undeclared';
import { isWholeInternet } from '../../core/addresses';
import { listSome } from '../../core/text';
import { Rule } from '../analysis';
import { Cluster } from '../model/cluster';
import { listOf, mayBeEmpty } from '../model/data';
import { forwardsOf, LoadBalancer, trafficTo } from '../model/load-balancer';
import { SecurityGroupRule } from '../model/security-group';
import { Subject } from '../model/subject';
import { Traffic, trafficKey } from '../model/traffic';
import { Endpoint } from '../reach/endpoints';
import { inboundRules, rangesOf } from '../reach/security-groups';
import { ERRORS_WHERE_DECLARED, Violation } from '../rule';
import { trafficName } from '../wording/phrases';

const FIX =
  'Remove the override, aspect or property injector that does this, or change the access prop to say what you mean.';

export const moreOpenThanDeclared: Rule = {
  id: 'more-open-than-declared',
  group: 'Exposed',
  severity: 'error',
  summary: 'Something made a construct of this library more open than its `access` says.',
  explanation:
    'Overrides, aspects and property injectors act after a constructor has run. Each construct therefore records in its ' +
    "resource's `Metadata` whether its `access` is private, an allowlist or the whole internet, and this rule holds the template to that, " +
    'under every condition: a private endpoint must not face the internet, even behind an allowlist, and no endpoint may lose the list or the ' +
    `security groups that enforce its access. On such a resource, these rules are always errors: ${ERRORS_WHERE_DECLARED.map((id) => `\`${id}\``).join(', ')}.\n\n` +
    "At synthesis, the template is also compared with what the construct wrote. A cluster's `PublicAccessCidrs`, a Service's sources, the " +
    "rules of the construct's security groups and the groups on an endpoint may be narrowed, but may gain nothing. A specific peer is no " +
    'finding if it is added through `connections`, or by a separate ingress rule of your own.',
  remedy: 'Remove what opens it. If it should be more open, say so in `access`, where a reviewer will look.',
  *check({ endpoints, directEndpoints, clusters, loadBalancers, declaredRules, controllers }) {
    for (const endpoint of endpoints.filter(({ subject }) => subject.declared === 'private')) {
      yield* publicEndpoint(endpoint);
    }
    for (const cluster of clusters.filter(isRestricted)) yield* openedCluster(cluster);
    for (const balancer of loadBalancers.filter(isRestricted)) yield* openedBalancer(balancer);
    for (const endpoint of directEndpoints.filter(isRestricted)) yield* conditionallyOpen(endpoint);
    for (const rules of declaredRules) yield* notGiven(rules.subject, 'sources', undeclaredByRules(rules));
    for (const balancer of controllers.balancers) {
      const declared = balancer.object.delivery?.declaredSources;
      if (declared) yield* notGiven(balancer.subject, 'sources', undeclaredSources(balancer, declared));
    }
  },
};

function isRestricted({ subject }: { subject: Subject }): boolean {
  return subject.declared === 'private' || subject.declared === 'allowlist';
}

function* notGiven(subject: Subject, what: 'sources' | 'groups', names: readonly string[]): Iterable<Violation> {
  if (names.length === 0) return;
  const verb = what === 'sources' ? 'It admits' : 'It has the security group';
  yield {
    subject,
    key: [what],
    message: `${verb} ${listSome(unique(names))}, which its construct was not given.`,
    fix: FIX,
  };
}

function* publicEndpoint({ subject, cluster, balancer, internetFacing }: Endpoint): Iterable<Violation> {
  // The construct wrote a plain value, so an unknown one was changed. A Service's, though, may be unknown because its controller is.
  if (internetFacing === false || (internetFacing === undefined && balancer?.builtFor)) return;
  const state = cluster
    ? `its public endpoint ${internetFacing ? 'is' : 'may be'} on`
    : `it ${internetFacing ? 'faces' : 'may face'} the internet`;
  yield { subject, key: ['public'], message: `Its access is private, but ${state}.`, fix: FIX };
}

function* openedCluster({
  subject,
  allowlist,
  securityGroups,
  clusterSecurityGroup,
  declaration,
}: Cluster): Iterable<Violation> {
  if (subject.declared === 'allowlist') {
    // `open-to-internet` reports a list that is surely empty.
    if (listOf(allowlist.written).length > 0 && mayBeEmpty(allowlist.written)) {
      yield {
        subject,
        key: ['empty-allowlist'],
        message: `Its ${allowlist.origin.property} may be empty, which means everyone.`,
        fix: FIX,
      };
    }
    if (declaration) yield* notGiven(subject, 'sources', undeclaredPeers(allowlist.peers, declaration.allowlist));
  }
  if (declaration) {
    yield* notGiven(
      subject,
      'groups',
      undeclaredGroups(securityGroups, [...declaration.securityGroups, clusterSecurityGroup]),
    );
  }
}

function* openedBalancer(balancer: LoadBalancer): Iterable<Violation> {
  const { subject, securityGroups, securityGroupIds, filtersPrivateLink, declaredGroups } = balancer;
  const hasGroups = listOf(securityGroupIds?.written).length > 0;
  if (mayBeEmpty(securityGroupIds?.written)) {
    yield {
      subject,
      key: ['no-group'],
      message: `It ${hasGroups ? 'may have' : 'has'} no security group left, so nothing enforces its access.`,
      fix: FIX,
    };
  }
  if (filtersPrivateLink && !filtersPrivateLink.value) {
    yield {
      subject,
      key: ['private-link'],
      message: 'Its security groups do not filter PrivateLink traffic.',
      fix: FIX,
    };
  }
  if (declaredGroups && hasGroups) yield* notGiven(subject, 'groups', undeclaredGroups(securityGroups, declaredGroups));

  // A target whose security group this library made is a cluster's control plane, which must stay restricted too.
  for (const { targetGroup } of forwardsOf(balancer)) {
    for (const target of targetGroup.targets) {
      const traffic = trafficTo(target, targetGroup);
      for (const group of target.host?.securityGroups.filter(({ isDeclared }) => isDeclared) ?? []) {
        yield* openToAll(group.subject!, inboundRules([group], traffic), traffic);
      }
    }
  }
}

/** Security group rules for every address that may exist. `open-to-internet` and `open-to-every-network` report the sure ones. */
function* conditionallyOpen({ subject, host, traffic: allTraffic }: Endpoint): Iterable<Violation> {
  for (const traffic of allTraffic) {
    for (const group of host.securityGroups) {
      const conditional = inboundRules([group], traffic).filter(({ doubt }) => doubt);
      yield* openToAll(subject, conditional, traffic);
    }
  }
}

function* openToAll(subject: Subject, rules: readonly SecurityGroupRule[], traffic: Traffic): Iterable<Violation> {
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
