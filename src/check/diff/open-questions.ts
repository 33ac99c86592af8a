// One unknown source makes everyone possible on both sides, so the bounds alone would hide a change to what is not known.
import { AddressSet } from '../../core/addresses';
import { defined, unique } from '../collections';
import { ControllerBalancer, isControllerBalancer } from '../controllers/balancer';
import { hasEntries } from '../controllers/entries';
import { peersNamedBy } from '../controllers/source-filters';
import { identityOf, nameOf, Unknown, Unresolved, unresolvedIn, whyUnknown, Written } from '../model/data';
import { SecurityGroupRule } from '../model/security-group';
import { Subject } from '../model/subject';
import { covers, Traffic } from '../model/traffic';
import { Uncertainty, uncertaintyKey } from '../model/uncertainty';
import { Endpoint } from '../reach/endpoints';
import { admittedBySettings } from '../reach/load-balancer-paths';
import { Hop, hopsOn, through } from '../reach/path';
import { EVERYWHERE, exactly, IPV4 } from '../reach/peer-set';
import { peerSetOf } from '../reach/peers';
import { inboundRules, rangesOf } from '../reach/security-groups';

/** Something that the input leaves open. Equal keys mean the same question. */
export interface OpenQuestion {
  readonly key: string;
  readonly cause: Uncertainty;
  /** Those whom it lets in, if it turns out so. */
  readonly admits?: AddressSet;
}

export function openQuestionsOf(endpoint: Endpoint): OpenQuestion[] {
  const { unknowns, balancer } = endpoint;
  if (unknowns.length === 0) return [];
  const questions = unknowns.map((cause) => ({ key: uncertaintyKey(cause), cause }));
  if (isControllerBalancer(balancer)) return inObject(balancer, endpoint, questions);
  return [...inSettings(endpoint), ...inRules(endpoint), ...inPaths(endpoint), ...questions];
}

/** A cause is the same whichever dynamic reference, or whichever branches of a condition, lie behind it. An identity is not. */
function about({ identity, cause }: Unresolved): OpenQuestion {
  return { key: identity, cause };
}

/** The choices in a value. Their identities tell the branches apart, so that swapping two is a change. */
function branchesOf(value: Written): OpenQuestion[] {
  return unresolvedIn(value)
    .filter((part) => part instanceof Unknown && part.candidates)
    .map(about);
}

/** Where the scheme or the controller is in doubt nobody is sure, so each question is asked with the ranges that are written. */
function inObject(
  balancer: ControllerBalancer,
  { port }: Endpoint,
  questions: readonly OpenQuestion[],
): OpenQuestion[] {
  const listeners = balancer.listeners.filter((listener) => listener.port.value === port);
  const admits = AddressSet.union(
    listeners.flatMap((listener) => {
      const { ranges } = listener.filter;
      const { sure, possible } = admittedBySettings(balancer, listener);
      if (!hasEntries(ranges) && possible.contains(IPV4)) return EVERYWHERE;
      const written = peerSetOf(peersNamedBy(balancer.object, ranges)).sure;
      return balancer.controller ? [sure, written] : written;
    }),
  );
  const fromInternet = balancer.scheme.value === 'internal' ? AddressSet.EMPTY : admits;
  return [
    ...balancer.object.unresolved.map(about),
    ...questions.map((question) => ({ ...question, admits })),
    ...questions.map(({ cause }) => ({ key: 'from the internet', cause, admits: fromInternet })),
  ];
}

function inSettings({ host, cluster, balancer, listener }: Endpoint): OpenQuestion[] {
  const settings = cluster
    ? [cluster.publicAccess, cluster.privateAccess]
    : [balancer.internetFacing, balancer.addressType, listener.port];
  const values = [...settings, ...host.securityGroups]
    .map(({ written }) => written)
    .filter((written) => written instanceof Unknown);
  const conditions = defined([host.subject.condition, listener?.subject.condition]);
  const allowlist = cluster?.publicAccess.value === false ? undefined : cluster?.allowlist.written;
  return [...[...values, ...conditions].map(about), ...branchesOf(allowlist)];
}

/** The rules that may or may not apply. */
function inRules({ host, balancer, traffic, doubt }: Endpoint): OpenQuestion[] {
  const hostDoubt = doubt ?? balancer?.internetFacing.unknown;
  const groups = host.securityGroups.flatMap(
    (group) =>
      group.candidates?.map((candidate) => ({ group: candidate, groupDoubt: whyUnknown(group.written) })) ?? {
        group,
        groupDoubt: hostDoubt,
      },
  );
  return traffic.flatMap((each) =>
    groups.flatMap(({ group, groupDoubt }) =>
      inboundRules([group], each).flatMap((rule) => inRule(rule, each, groupDoubt)),
    ),
  );
}

function inRule(rule: SecurityGroupRule, traffic: Traffic, groupDoubt: Uncertainty | undefined): OpenQuestion[] {
  const ports: Uncertainty = {
    kind: 'rule-ports',
    from: nameOf(rule.fromPort.written),
    to: nameOf(rule.toPort.written),
  };
  const cause = rule.doubt ?? (covers(rule, traffic) ? groupDoubt : ports);
  if (!cause) return branchesOf(rule.written);
  const key = `rule ${uncertaintyKey(cause)} ${identityOf(rule.origin.subject.condition)}`;
  return [{ key, cause, admits: rangesOf(rule) }, ...branchesOf(rule.written)];
}

/** Who would get through if every open condition went their way. */
function inPaths({ paths, sources, unknowns }: Endpoint): OpenQuestion[] {
  // Unknown sources are left out, since they would hide the others.
  const atBest = ({ passes: { sure, possible, named } }: Hop) =>
    exactly(named.some(({ kind }) => kind === 'unknown' || kind === 'prefix-list') ? sure : possible);
  const ways = Object.entries(paths).map(([key, path]) => ({
    key,
    cause: unknowns[0],
    admits: through(path, atBest).sure.subtract(sources.sure),
  }));

  const causes = new Set(unknowns.map(uncertaintyKey));
  const conditional = unique(Object.values(paths).flatMap(hopsOn).flatMap(entriesBehind)).flatMap(
    ({ address, condition }) =>
      condition && causes.has(uncertaintyKey(condition.cause))
        ? { key: `${address} ${condition.identity}`, cause: condition.cause }
        : [],
  );
  return [...ways, ...conditional];
}

/** The routes or the network ACL entries that a hop is made of. */
function entriesBehind(hop: Hop): Subject[] {
  if (hop.kind === 'network-acl') return hop.acl.entries.map(({ subject }) => subject);
  if (hop.kind !== 'route' || hop.subnet.routeTable.state !== 'known') return [];
  return hop.subnet.routeTable.value.routes.map(({ subject }) => subject);
}
