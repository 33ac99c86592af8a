// Who can reach the nodes and targets behind an endpoint without going through it.
import { Successors } from './subjects';
import { AddressSet } from '../../core/addresses';
import { EKS_API_PORT } from '../../core/eks';
import { listSome } from '../../core/text';
import { Change } from '../change';
import { cached, defined, groupBy, uniqueBy } from '../collections';
import { Model } from '../model';
import { nameOf } from '../model/data';
import { forwardsOf } from '../model/load-balancer';
import { Peer } from '../model/peer';
import { SecurityGroup, SecurityGroupRule } from '../model/security-group';
import { Subject } from '../model/subject';
import { filterKey, portsOf, TrafficFilter } from '../model/traffic';
import { Both, mapBoth } from '../pair';
import { PeerSet, unite } from '../reach/peer-set';
import { peerSetOf } from '../reach/peers';

interface Machine {
  readonly subject: Subject;
  readonly securityGroups: readonly SecurityGroup[];
  /** Set for the nodes that have the group which EKS makes. It guards the cluster's private endpoint too. */
  readonly isCluster?: boolean;
}

export function machineChanges(models: Both<Model>, successors: Successors): Change[] {
  const behind = mapBoth(models, machinesBehindEndpoints);
  const { before, after } = mapBoth(behind, (machines, side) => [...machines, ...neighboursOf(machines, models[side])]);
  const olds = new Map(before.map((machine) => [successors.get(machine.subject), machine]));
  const pairs = after.flatMap((now) => defined([olds.get(now.subject)]).map((old) => ({ before: old, after: now })));
  const groupsKey = (pair: Both<Machine>) =>
    JSON.stringify(mapBoth(pair, ({ securityGroups }) => securityGroups.map(({ key }) => key)));

  // The ways among a cluster, its load balancers and their machines come with the endpoints.
  const parts = [...models.after.clusters, ...models.after.loadBalancers, ...behind.after];
  const ownGroups = new Set(parts.flatMap(({ securityGroups }) => securityGroups));
  const isStranger = (peer: Peer) => peer.kind !== 'security-group' || !ownGroups.has(peer.group);

  const gains = uniqueBy(pairs, groupsKey).flatMap((pair) => {
    const wasAdmitted = admissionTest(rulesOf(pair.before));
    return rulesOf(pair.after)
      .filter((rule) => !pair.after.isCluster || filterKey(rule) !== `tcp ${EKS_API_PORT} ${EKS_API_PORT}`)
      .map((rule) => ({
        rule,
        machine: pair.after,
        peers: rule.peers.filter((peer) => isStranger(peer) && !wasAdmitted(peer, rule)),
      }))
      .filter(({ peers }) => peers.length > 0);
  });
  return uniqueBy(gains, ({ rule }) => rule).map(({ rule, machine, peers }) => {
    const { subject, path } = rule.origin;
    const { sure, named } = atMost(peers);
    const sources = listSome([...sure.toStrings(), ...named.map(({ name }) => name)]);
    const whom = machine.isCluster ? `the nodes of ${machine.subject.id}` : machine.subject.id;
    const message = `It admits ${sources} to ${whom} directly, on ${trafficText(rule)}.`;
    return { kind: 'wider', subject, location: subject.locate(path), message };
  });
}

function machinesBehindEndpoints({ clusters, loadBalancers }: Model): Machine[] {
  const targets = loadBalancers.flatMap(forwardsOf).flatMap(({ targetGroup }) => targetGroup.targets);
  const balancers = new Set(loadBalancers.map(({ subject }) => subject));
  const hosts = [...clusters.flatMap(({ nodes }) => nodes), ...defined(targets.map(({ host }) => host))];
  const shared = new Set(clusters.map(({ clusterSecurityGroup }) => clusterSecurityGroup));
  return [
    ...clusters.map(({ subject, clusterSecurityGroup }) => ({
      subject,
      securityGroups: [clusterSecurityGroup],
      isCluster: true,
    })),
    ...uniqueBy(hosts, ({ subject }) => subject)
      .filter(({ subject }) => !balancers.has(subject))
      .map(({ subject, securityGroups }) => ({
        subject,
        securityGroups: securityGroups.filter((group) => !shared.has(group)),
      })),
  ];
}

/** The machines that some others admit by their group, as a control plane does its workers. */
function neighboursOf(machines: readonly Machine[], model: Model): Machine[] {
  const own = new Set(machines.flatMap(({ securityGroups }) => securityGroups));
  const peers = [...own].flatMap(({ ingress }) => ingress.rules).flatMap((rule) => rule.peers);
  const admitted = new Set(peers.flatMap((peer) => (peer.kind === 'security-group' ? peer.group : [])));
  const known = new Set(machines.map(({ subject }) => subject));
  return model.machines.filter(
    ({ subject, securityGroups }) => !known.has(subject) && securityGroups.some((group) => admitted.has(group)),
  );
}

function rulesOf({ securityGroups }: Machine): SecurityGroupRule[] {
  return securityGroups.flatMap(({ ingress }) => ingress.rules);
}

/** Makes the function that says whether some rules admit a peer for all of some traffic. */
function admissionTest(rules: readonly SecurityGroupRule[]): (peer: Peer, traffic: TrafficFilter) => boolean {
  const byTraffic = groupBy(rules, filterKey);
  const spans = [...byTraffic.values()].filter(([rule]) => portsOf(rule)?.min !== portsOf(rule)?.max);
  const answers = new Map<string, { sure: AddressSet; names: Set<string> }>();
  const namesIn = ({ named }: PeerSet) => named.map(({ name }) => name);

  return (peer, traffic) => {
    const admitted = cached(answers, filterKey(traffic), () => {
      const covering = [byTraffic.get(filterKey(traffic)) ?? [], ...spans.filter(([rule]) => holds(rule, traffic))];
      const all = unite(covering.flat().map(({ peers }) => atMost(peers)));
      return { sure: all.sure, names: new Set(namesIn(all)) };
    });
    const own = atMost([peer]);
    return admitted.sure.contains(own.sure) && namesIn(own).every((name) => admitted.names.has(name));
  };
}

/** Who some peers stand for if every open condition goes their way. */
function atMost(peers: readonly Peer[]): PeerSet {
  return peerSetOf(peers.map((peer) => ({ ...peer, doubt: undefined })));
}

function holds(outer: TrafficFilter, inner: TrafficFilter): boolean {
  if (outer.protocol.value === 'all') return true;
  const [wide, narrow] = [portsOf(outer), portsOf(inner)];
  if (!wide || !narrow || !outer.protocol.value || outer.protocol.value !== inner.protocol.value) return false;
  return wide.min <= narrow.min && narrow.max <= wide.max;
}

function trafficText({ protocol, fromPort, toPort }: TrafficFilter): string {
  if (protocol.value === 'all') return 'every port';
  const [from, to] = [nameOf(fromPort.written), nameOf(toPort.written)];
  const name = protocol.value?.toUpperCase() ?? nameOf(protocol.written);
  return from === to ? `${name} port ${from}` : `${name} ports ${from} to ${to}`;
}
