import { Rule, Violation } from './rule';
import { UNKNOWN_SOURCE } from '../../core/acknowledgement';
import { AddressSet, Cidr, readCidr } from '../../core/addresses';
import { listSome } from '../../core/text';
import { Catalog } from '../model/aws/catalog';
import { LoadBalancer, trafficOf } from '../model/aws/load-balancers';
import { cidrOf } from '../model/aws/ranges';
import { rangeOf, rulesFor, rulesWrittenIn } from '../model/aws/security-groups';
import { covers, trafficLabel } from '../model/aws/traffic';
import { TYPE } from '../model/aws/types';
import { Endpoint } from '../model/endpoint';
import { itemsOf, nameOf } from '../model/values';
import { member } from '../read/document';
import { Resource, Subject, Value } from '../read/inputs';
import { isList } from '../read/values';

/** These may be mere warnings in other people's resources. In one that was given an `Access`, they break its promise. */
export const ERRORS_WHERE_DECLARED: readonly string[] = ['open-to-internet', 'wide-allowlist', 'open-to-every-network'];

const FIX = 'Remove the override, aspect or property injector that does this, or change the access prop to say what you mean.';

export const moreOpenThanDeclared: Rule = {
  id: 'more-open-than-declared',
  group: 'Exposed',
  severity: 'error',
  summary: 'Something made a construct of this library more open than its `access` says.',
  explanation: 'Overrides, aspects and property injectors act after a constructor has run. Each construct therefore records in its '
    + 'resource\'s `Metadata` whether its `access` is private, an allowlist or the whole internet, and this rule holds the template to that: '
    + 'a private endpoint must not face the internet, even behind an allowlist, and no load balancer may lose the security '
    + `groups that enforce its access. On such a resource, these rules are always errors: ${ERRORS_WHERE_DECLARED.map((id) => `\`${id}\``).join(', ')}.\n\n`
    + 'A cluster\'s `PublicAccessCidrs`, a Service\'s sources and the rules inside a construct\'s own security groups may hold nobody who was '
    + 'not named, and a load balancer may get no other group that opens a listener. A specific peer counts as named if it is in `access`, is added '
    + 'through `connections`, or has an `AWS::EC2::SecurityGroupIngress` resource of its own.',
  remedy: 'Remove what opens it. If it should be more open, say so in `access`, where a reviewer will look.',
  *check(model) {
    const { aws, endpoints, inputs } = model;
    for (const endpoint of endpoints) yield* openedEndpoint(endpoint);
    for (const { resource, network } of aws.clusters.filter((cluster) => cluster.resource.declared === 'allowlist')) {
      const list = network('PublicAccessCidrs');
      const sources = isList(list) ? list : itemsOf(list).map(({ value }) => value);
      yield* undeclared(resource, sources, [member(resource.rawProperties, 'ResourcesVpcConfig', 'PublicAccessCidrs')].flat());
    }
    // Asking for the Kubernetes model loads it.
    for (const balancer of inputs.manifests.length > 0 ? model.kubernetes.balancers : []) {
      yield* undeclared(balancer.manifest, model.kubernetes.writtenSourcesOf(balancer));
    }
    for (const group of aws.catalog.ofType(TYPE.securityGroup).filter(({ declaredSources }) => declaredSources)) {
      const sources = rulesWrittenIn(aws.catalog, group, 'ingress').flatMap((rule) => rangeOf(rule) ?? rule.group ?? rule.prefixList ?? []);
      const rules = [member(group.rawProperties, 'SecurityGroupIngress')].flat();
      yield* undeclared(group, sources, rules.map((rule) => member(rule, 'CidrIp') ?? member(rule, 'CidrIpv6')));
    }
    for (const balancer of aws.loadBalancers.filter(isRestricted)) yield* foreignGroups(aws.catalog, balancer);
    for (const resource of inputs.resources) {
      if (resource.type.endsWith('::LoadBalancer') && resource.declared && resource.declared !== 'internet' && hasNoGroup(resource)) {
        yield { subject: resource, message: 'It has no security group left, so nothing enforces its access.', fix: FIX };
      }
    }
  },
};

function* openedEndpoint({ subject, kind, internetFacing }: Endpoint): Iterable<Violation> {
  if (subject.declared === 'private' && internetFacing) {
    yield { subject, message: `Its access is private, but ${kind === 'eks' ? 'its public endpoint is on' : 'it faces the internet'}.`, fix: FIX };
  }
}

function isRestricted({ resource: { declared } }: LoadBalancer): boolean {
  return declared === 'private' || declared === 'allowlist';
}

function* foreignGroups(catalog: Catalog, { resource, groups, listeners }: LoadBalancer): Iterable<Violation> {
  for (const group of groups.filter((each) => each.resource && !each.resource.declaredSources)) {
    const opened = listeners.flatMap(trafficOf).find((traffic) => rulesFor(catalog, group, 'ingress', traffic).some((rule) => covers(rule, traffic)));
    if (opened) yield { subject: resource, message: `It has the security group ${group.name}, which is not its own and opens ${trafficLabel(opened)}.`, fix: FIX };
  }
}

/**
 * Each source that was unknown at synthesis accounts for one that is not among the known ranges, unless that is spelt out.
 * @param raw the sources before they were evaluated
 */
function* undeclared(subject: Subject, written: readonly Value[], raw: readonly unknown[] = []): Iterable<Violation> {
  const declared = subject.declaredSources;
  if (!declared) return;
  const known = AddressSet.of(declared.filter((text) => text && text !== UNKNOWN_SOURCE).flatMap((text) => cidrOf(text) ?? []));
  const isKnown = (value: Value) => {
    const cidr = cidrOf(value);
    return cidr !== undefined && known.contains(AddressSet.of([cidr]));
  };
  const others = written.filter((source) => !itemsOf(source).every(({ value }) => isKnown(value)));
  const unknown = declared.filter((text) => text === UNKNOWN_SOURCE).length;
  const speltOut = others.filter((source) => typeof source === 'string' && raw.includes(source) && readCidr(source) instanceof Cidr);
  if (speltOut.length === 0 && others.length <= unknown) return;
  const names = [...new Set((speltOut.length > 0 ? speltOut : others).map(nameOf))];
  const which = speltOut.length > 0 || unknown === 0 ? 'which its access does not name' : `of which its access names only ${unknown}`;
  yield { subject, message: `It admits ${listSome(names)}, ${which}.`, fix: FIX };
}

function hasNoGroup({ properties: { SecurityGroups } }: Resource): boolean {
  return SecurityGroups === undefined || (isList(SecurityGroups) && SecurityGroups.length === 0);
}
