// Whether NetworkPolicies keep out what comes from no pod, as a load balancer's traffic does.
import { cached, groupBy, memoize } from '../../collections';
import { isMapping, listOf, Mapping, nameOf, numberOf, textOf, unresolvedIn, Written } from '../../model/data';
import { PodPort } from '../../model/pods';
import { at } from '../cursor';
import { apiGroupOf, kindFinder, Manifest } from '../manifest';

export const mayHoldNetworkPolicy = kindFinder(['\\w*NetworkPolicy']);

/** What is known of the labels of some pods. */
export interface PodLabels {
  readonly labels: Mapping;
  /** False if they may have others too. */
  readonly areAll: boolean;
}

/**
 * The policies that surely select the pods, if none that may select them admits an address on that port.
 * @param beside the objects that are surely applied with the Service
 * @param all those of the whole input, since policies add up wherever they come from
 */
export function policiesShuttingOut(
  service: Manifest,
  pods: PodLabels,
  port: PodPort,
  { beside, all }: Record<'beside' | 'all', readonly Manifest[]>,
): Manifest[] {
  const namespace = namespaceOf(service);
  const isolating = candidates(policiesIn(beside).get(namespace), { ...pods, areAll: true }).filter(
    (policy) => restrictsIngress(policy) && selects(policy, pods) === true,
  );
  if (isolating.length === 0 || hasUnreadPolicies(all)) return [];

  // An object without a namespace may be applied to any.
  const open = policiesIn(admittingAddresses(all));
  const groups = namespace ? [open.get(namespace), open.get(undefined)] : [admittingAddresses(all)];
  const mayAdmit = (policy: Manifest) =>
    selects(policy, pods) !== false && rulesForAddresses(policy).some((rule) => mayCover(rule, port));
  return groups.some((group) => candidates(group, pods).some(mayAdmit)) ? [] : isolating;
}

export function namespaceOf({ body }: Manifest): string | undefined {
  return textOf(at(body, 'metadata', 'namespace'));
}

export function isNetworkPolicy(manifest: Manifest): boolean {
  return manifest.kind === 'NetworkPolicy' && apiGroupOf(manifest) === 'networking.k8s.io';
}

const policiesIn = memoize((manifests: readonly Manifest[]) => groupBy(manifests.filter(isNetworkPolicy), namespaceOf));

/** Those of Cilium, Calico or the cluster's administrator may admit more, as may one that a deployment completes. */
const hasUnreadPolicies = memoize((manifests: readonly Manifest[]) =>
  manifests.some(
    (each) => each.kind.endsWith('NetworkPolicy') && (!isNetworkPolicy(each) || unresolvedIn(each.body).length > 0),
  ),
);

const admittingAddresses = memoize((manifests: readonly Manifest[]) =>
  manifests.filter((each) => isNetworkPolicy(each) && restrictsIngress(each) && rulesForAddresses(each).length > 0),
);

export function restrictsIngress({ body }: Manifest): boolean {
  const types = listOf(at(body.spec, 'policyTypes'));
  return types.length === 0 || types.some((type) => type !== 'Egress');
}

/** Any `ipBlock` counts, since it may be meant for the balancer or for its clients. */
function rulesForAddresses({ body }: Manifest): Written[] {
  return listOf(at(body.spec, 'ingress')).filter((rule) => {
    const peers = listOf(at(rule, 'from'));
    return peers.length === 0 || peers.some((peer) => at(peer, 'ipBlock'));
  });
}

function mayCover(rule: Written, { protocol, number }: PodPort): boolean {
  const entries = listOf(at(rule, 'ports'));
  const covers = (entry: Written) => {
    if ((at(entry, 'protocol') ?? 'TCP') !== protocol) return false;
    const first = numberOf(at(entry, 'port'));
    if (first === undefined || number === undefined) return true;
    return first <= number && number <= (numberOf(at(entry, 'endPort')) ?? first);
  };
  return entries.length === 0 || entries.some(covers);
}

function wantedBy({ body }: Manifest): [string, Written][] {
  const labels = at(body.spec, 'podSelector', 'matchLabels');
  return Object.entries(isMapping(labels) ? labels : {});
}

/** By the key and the value of the first label that each asks for, so that a Service does not scan them. */
const byFirstLabel = memoize((policies: readonly Manifest[]) => {
  const index = new Map<string, Map<string, Manifest[]>>();
  for (const policy of policies) {
    const [key, value] = wantedBy(policy)[0] ?? ['', ''];
    const byValue = cached(index, key, () => new Map<string, Manifest[]>());
    cached(byValue, nameOf(value), (): Manifest[] => []).push(policy);
  }
  return index;
});

function candidates(policies: readonly Manifest[] | undefined, { labels, areAll }: PodLabels): Manifest[] {
  return [...(policies ? byFirstLabel(policies) : [])].flatMap(([key, byValue]) => {
    if (labels[key] !== undefined) return byValue.get(nameOf(labels[key])) ?? [];
    return key === '' || !areAll ? [...byValue.values()].flat() : [];
  });
}

/** Undefined if that depends on a label that is not known. */
function selects(policy: Manifest, { labels, areAll }: PodLabels): boolean | undefined {
  const terms = [
    ...wantedBy(policy).map(([key, value]) => ({ key, operator: 'In', values: value })),
    ...listOf(at(policy.body.spec, 'podSelector', 'matchExpressions')).filter(isMapping),
  ];
  const answers = terms.map(({ key, operator, values }) => {
    const label = labels[nameOf(key)];
    if (label === undefined ? !areAll : textOf(label) === undefined) return undefined;
    const isListed = label !== undefined && listOf(values).some((value) => nameOf(value) === nameOf(label));
    if (operator === 'In' || operator === 'NotIn') return isListed === (operator === 'In');
    return (label !== undefined) === (operator === 'Exists');
  });
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}
