import { Problem, violationsOf } from './violations';
import { isWholeInternet } from '../../../core/addresses';
import { EKS_API_PORT } from '../../../core/eks';
import { PORTS } from '../../../core/limits';
import { listSome, quote } from '../../../core/text';
import { IPV4, unite } from '../../model/aws/admission';
import { ATTRIBUTE } from '../../model/aws/attributes';
import { Catalog } from '../../model/aws/catalog';
import { Cluster } from '../../model/aws/clusters';
import { isNegotiationPolicy } from '../../model/aws/listener-tls';
import { balancerAttribute, LoadBalancer, trafficOf } from '../../model/aws/load-balancers';
import { publicAllowlist } from '../../model/aws/paths';
import { allRules, GroupRule, groupsAdmit } from '../../model/aws/security-groups';
import { protocolOf, tcp } from '../../model/aws/traffic';
import { at, booleanOf, isOpaque, leastLength, listOf, numberOf, textOf } from '../../model/values';
import { Rule } from '../rule';

export const ignoredSetting: Rule = {
  id: 'ignored-setting',
  group: 'Silently ignored',
  severity: 'warning',
  summary: 'AWS accepts a setting and does nothing with it.',
  explanation:
    '| Setting | Why it has no effect |\n| --- | --- |\n' +
    '| Ports on a rule for all protocols | The rule opens every port |\n' +
    '| `PublicAccessCidrs` with the public endpoint off | The list filters only the public endpoint |\n' +
    '| Address rules for a cluster whose private endpoint is off | Security groups filter only the private endpoint |\n' +
    '| IPv6 rules on an IPv4 load balancer | It has no IPv6 address |\n' +
    '| Access logs on a Network Load Balancer with no TLS listener | Only TLS connections are logged |\n' +
    '| A Classic TLS policy that no listener names | Only `PolicyNames` attaches one |',
  remedy: 'Remove the setting, or change what keeps it from working.',
  *check({ aws: { catalog, clusters, loadBalancers } }) {
    for (const rule of allRules(catalog)) yield* violationsOf(rule.holder, ruleProblems(rule));
    for (const cluster of clusters) yield* violationsOf(cluster.resource, clusterProblems(catalog, cluster));
    for (const balancer of loadBalancers) yield* violationsOf(balancer.resource, balancerProblems(catalog, balancer));
  },
};

function* ruleProblems(rule: GroupRule): Iterable<Problem> {
  const [from = 0, to = 0] = [numberOf(rule.from), numberOf(rule.to)];
  if (protocolOf(rule) === 'all' && to > 0 && (from > PORTS.min || to < PORTS.max)) {
    yield [
      `A rule for all protocols names ports ${from} to ${to}, but opens every port.`,
      'Set IpProtocol to tcp or udp.',
    ];
  }
}

function* clusterProblems(catalog: Catalog, cluster: Cluster): Iterable<Problem> {
  const listed = publicAllowlist(cluster);
  if (
    cluster.publicAccess === false &&
    leastLength(cluster.network('PublicAccessCidrs')) > 0 &&
    !isWholeInternet(listed.sure)
  ) {
    yield [
      'PublicAccessCidrs has no effect while the public endpoint is off; it does not filter the private one.',
      "Make the list empty, and admit private clients in the control plane's security group.",
    ];
  }
  const { sure } = groupsAdmit(catalog, cluster.groups, 'ingress', tcp(EKS_API_PORT));
  if (cluster.publicAccess && cluster.privateAccess === false && !sure.isEmpty) {
    yield [
      `Its security groups admit ${listSome(sure.toStrings(), 3)} on port ${EKS_API_PORT}, but they filter only the private endpoint, which is off.`,
      'Restrict the public endpoint with PublicAccessCidrs, or turn the private one on.',
    ];
  }
}

function* balancerProblems(catalog: Catalog, balancer: LoadBalancer): Iterable<Problem> {
  const { resource, type, groups, listeners } = balancer;
  const { sure } = unite(
    listeners.flatMap(trafficOf).map((traffic) => groupsAdmit(catalog, groups, 'ingress', traffic)),
  );
  if (textOf(balancer.addressType, 'ipv4') === 'ipv4' && !sure.only(6).isEmpty && !sure.contains(IPV4)) {
    yield [
      `Its rules admit ${listSome(sure.only(6).toStrings(), 3)}, but it has no IPv6 address.`,
      'Make it dual-stack, or remove those rules.',
    ];
  }
  const isLogged = booleanOf(balancerAttribute(balancer, ATTRIBUTE.accessLogs));
  if (
    type === 'network' &&
    isLogged &&
    listeners.length > 0 &&
    listeners.every(({ protocol }) => protocol && protocol !== 'TLS')
  ) {
    yield [
      'Its access logs are on, but only TLS listeners are logged, and it has none.',
      'Use VPC flow logs for TCP and UDP listeners.',
    ];
  }
  const attached = listeners.flatMap(({ fields }) => listOf(at(fields, 'PolicyNames')));
  if (attached.some(isOpaque)) return;
  for (const policy of listOf(resource.properties.Policies).filter(isNegotiationPolicy)) {
    const name = textOf(at(policy, 'PolicyName'));
    if (name === undefined || attached.includes(name) || listOf(at(policy, 'LoadBalancerPorts')).length > 0) continue;
    yield [
      `No listener names the policy ${quote(name)}, so it has no effect.`,
      'Put its name in the PolicyNames of an SSL or HTTPS listener.',
    ];
  }
}
