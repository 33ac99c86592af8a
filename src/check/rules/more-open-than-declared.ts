import { Rule, Violation } from './rule';
import { isWholeInternet } from '../../core/addresses';
import { listSome } from '../../core/text';
import { AwsModel } from '../model/aws';
import { Catalog, labelOf } from '../model/aws/catalog';
import { Cluster } from '../model/aws/clusters';
import { LoadBalancer, trafficOf, transportsOf } from '../model/aws/load-balancers';
import { rulesFor, SecurityGroup } from '../model/aws/security-groups';
import { tcp, Traffic, trafficLabel } from '../model/aws/traffic';
import { TYPE } from '../model/aws/types';
import { Endpoint } from '../model/endpoint';
import { undeclaredItems, undeclaredPeers } from '../model/undeclared';
import { listOf, Maybe, mayBeEmpty, textOf } from '../model/values';
import { Subject, Value } from '../read/inputs';

/** These may be mere warnings in other people's resources. In one that was given an `Access`, they break its promise. */
export const ERRORS_WHERE_DECLARED: readonly string[] = ['open-to-internet', 'wide-allowlist', 'open-to-every-network'];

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
    'finding if it is added through `connections`, or by an `AWS::EC2::SecurityGroupIngress` resource of your own.',
  remedy: 'Remove what opens it. If it should be more open, say so in `access`, where a reviewer will look.',
  *check(model) {
    const { aws, endpoints, inputs } = model;
    for (const endpoint of endpoints.filter(({ subject }) => subject.declared === 'private')) {
      yield* publicEndpoint(aws, endpoint);
    }
    for (const cluster of aws.clusters.filter(({ resource }) => isRestricted(resource))) yield* openedCluster(cluster);
    for (const balancer of aws.loadBalancers.filter(({ resource }) => isRestricted(resource))) {
      yield* openedBalancer(aws.catalog, balancer);
    }
    yield* conditionallyOpen(aws);
    for (const holder of aws.catalog
      .ofType(TYPE.securityGroup, TYPE.ingressRule)
      .filter(({ declaration }) => declaration)) {
      yield* strangers(holder, 'It admits', undeclaredPeers(aws.catalog, holder));
    }
    // Asking for the Kubernetes model loads it.
    for (const balancer of inputs.manifests.length > 0 ? model.kubernetes.balancers : []) {
      const { manifest } = balancer;
      if (manifest.declaration) {
        yield* strangers(
          manifest,
          'It admits',
          undeclaredItems(model.kubernetes.writtenSourcesOf(balancer), manifest.declaration.sources),
        );
      }
    }
  },
};

function isRestricted({ declared }: Subject): boolean {
  return declared === 'private' || declared === 'allowlist';
}

function* strangers(subject: Subject, verb: string, others: readonly Value[]): Iterable<Violation> {
  if (others.length > 0) {
    yield {
      subject,
      message: `${verb} ${listSome([...new Set(others.map(labelOf))])}, which its construct was not given.`,
      fix: FIX,
    };
  }
}

function* publicEndpoint(aws: AwsModel, endpoint: Endpoint): Iterable<Violation> {
  const { subject, kind, internetFacing } = endpoint;
  // The construct wrote a plain value. A Service's scheme, though, may be unknown because its controller is.
  if (internetFacing === false || (internetFacing === undefined && !aws.detailsOf(endpoint))) return;
  const state =
    kind === 'eks'
      ? `its public endpoint ${internetFacing ? 'is' : 'may be'} on`
      : `it ${internetFacing ? 'faces' : 'may face'} the internet`;
  yield { subject, message: `Its access is private, but ${state}.`, fix: FIX };
}

function* openedCluster({ resource, network }: Cluster): Iterable<Violation> {
  const list = network('PublicAccessCidrs');
  if (resource.declared === 'allowlist') {
    // One that is surely empty is open-to-internet.
    if (listOf(list).length > 0 && mayBeEmpty(list)) {
      yield { subject: resource, message: 'Its PublicAccessCidrs may be empty, which means everyone.', fix: FIX };
    }
    if (resource.declaration) {
      yield* strangers(resource, 'It admits', undeclaredItems(list, resource.declaration.sources));
    }
  }
  yield* foreignGroups(resource, network('SecurityGroupIds'));
}

function* openedBalancer(catalog: Catalog, { resource, listeners }: LoadBalancer): Iterable<Violation> {
  const { SecurityGroups, EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic: enforcement } = resource.properties;
  if (mayBeEmpty(SecurityGroups)) {
    const message = `It ${listOf(SecurityGroups).length > 0 ? 'may have' : 'has'} no security group left, so nothing enforces its access.`;
    yield { subject: resource, message, fix: FIX };
  }
  if (textOf(enforcement, 'on') !== 'on') {
    yield { subject: resource, message: 'Its security groups do not filter PrivateLink traffic.', fix: FIX };
  }
  yield* foreignGroups(resource, SecurityGroups);

  // Targets in a group of this library's are a cluster's control plane.
  for (const { protocol, targets } of listeners.flatMap(({ backends }) => backends)) {
    for (const { host, port } of targets) {
      for (const group of host?.groups.filter((each) => each.resource?.declaration) ?? []) {
        yield* openToAll(catalog, group.resource!, group, { transport: transportsOf(protocol)[0], port }, false);
      }
    }
  }
}

function* foreignGroups(subject: Subject, written: Maybe): Iterable<Violation> {
  if (subject.declaration) {
    yield* strangers(subject, 'It has the security group', undeclaredItems(written, subject.declaration.groups));
  }
}

/** Other rules report a rule for everyone that surely exists. */
function* conditionallyOpen({ catalog, endpoints }: AwsModel): Iterable<Violation> {
  for (const { subject, cluster, balancer, listener, port } of endpoints.filter((endpoint) =>
    isRestricted(endpoint.subject),
  )) {
    for (const traffic of listener ? trafficOf(listener) : [tcp(port)]) {
      for (const group of (cluster ?? balancer).groups) yield* openToAll(catalog, subject, group, traffic, true);
    }
  }
}

function* openToAll(
  catalog: Catalog,
  subject: Subject,
  group: SecurityGroup,
  traffic: Traffic,
  onlyIfConditional: boolean,
): Iterable<Violation> {
  const rule = rulesFor(catalog, group, 'ingress', traffic).find(
    ({ doubt, peers }) => (doubt || !onlyIfConditional) && isWholeInternet(peers.sure),
  );
  if (!rule) return;
  const message = `A rule in ${rule.holder.id} admits every address on ${trafficLabel(traffic)}${rule.doubt ? ', under a condition' : ''}.`;
  yield { subject, related: [rule.holder], message, fix: 'Remove the rule, and name those who need access.' };
}
