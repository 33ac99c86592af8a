import { accelerationsOf } from './accelerators';
import { Admission, OUTSIDE, unite } from './admission';
import { ATTRIBUTE } from './attributes';
import { Catalog } from './catalog';
import { Cluster, nodesOf } from './clusters';
import { through } from './gate';
import { frontsOf, Listener, LoadBalancer, trafficOf } from './load-balancers';
import { clusterPaths, listenerPaths, Paths } from './paths';
import { groupResources, GroupRule, rulesFor, strayRulesFor } from './security-groups';
import { isWholeInternet, tooWideFamily } from '../../../core/addresses';
import { EKS_API_PORT } from '../../../core/eks';
import { listSome } from '../../../core/text';
import { Resource } from '../../read/inputs';
import { Endpoint, Exposure } from '../endpoint';
import { isAbsent, listOf, numberOf } from '../values';

/** An endpoint with what it was made from. */
export type AwsEndpoint = Endpoint & { readonly paths: Paths } & (
    | { readonly cluster: Cluster; readonly balancer?: undefined; readonly listener?: undefined }
    | { readonly cluster?: undefined; readonly balancer: LoadBalancer; readonly listener: Listener }
  );

const KINDS = { network: 'nlb', application: 'alb', classic: 'classic' } as const;

/** The exposure of an endpoint, given who gets through to it from the internet. */
export function exposureOf({ sure, possible, named }: Admission): Exposure {
  if (isWholeInternet(sure)) return 'internet';
  if (!sure.contains(possible) && tooWideFamily(possible.subtract(sure))) return 'unknown';
  return possible.overlaps(OUTSIDE) || named.some(({ kind }) => kind === 'elastic-ip') ? 'allowlist' : 'private';
}

function reach(paths: Paths): Pick<Endpoint, 'exposure' | 'sources' | 'unknowns'> {
  const outer = through(paths.outer);
  const { sure, named, doubts } = unite([outer, through(paths.inner)]);
  return {
    exposure: exposureOf(outer),
    sources: { addresses: sure, named: named.map(({ kind, name }) => ({ kind, name })) },
    unknowns: [...new Set([...outer.doubts, ...doubts])],
  };
}

export function clusterEndpoint(catalog: Catalog, cluster: Cluster): AwsEndpoint {
  const paths = clusterPaths(catalog, cluster);
  const reached = reach(paths);
  return {
    ...reached,
    paths,
    cluster,
    subject: cluster.resource,
    kind: 'eks',
    port: EKS_API_PORT,
    internetFacing: cluster.publicAccess,
    targets: nodesOf(catalog, cluster).map(({ resource }) => resource.id),
    conditional: cluster.resource.condition?.reason,
    opening: reached.exposure === 'internet' ? clusterOpening(cluster) : undefined,
  };
}

function clusterOpening(cluster: Cluster): Endpoint['opening'] {
  const list = cluster.network('PublicAccessCidrs');
  const state = isAbsent(cluster.network('EndpointPublicAccess'))
    ? 'EndpointPublicAccess is not set, so the public endpoint is on'
    : 'The public endpoint is on';
  const blocks =
    listOf(list).length > 0
      ? 'covers every address'
      : `is ${isAbsent(list) ? 'not set' : 'empty'}, which EKS takes for everyone`;
  return {
    cause: `${state}, and PublicAccessCidrs ${blocks}.`,
    fix: 'List your addresses in PublicAccessCidrs (in CDK, EndpointAccess.PUBLIC_AND_PRIVATE.onlyFrom), or leave only the private endpoint on.',
  };
}

export function listenerEndpoint(catalog: Catalog, balancer: LoadBalancer, listener: Listener): AwsEndpoint {
  const paths = listenerPaths(catalog, balancer, listener);
  const reached = reach(paths);
  const isPublic = reached.exposure !== 'private';
  const wideRules = !isPublic
    ? []
    : balancer.groups
        .flatMap((group) => trafficOf(listener).flatMap((traffic) => rulesFor(catalog, group, 'ingress', traffic)))
        .filter(({ peers, doubt }) => !doubt && tooWideFamily(peers.sure));
  const accelerations = trafficOf(listener).flatMap((traffic) => accelerationsOf(catalog, balancer, traffic));
  const fronts = [
    ...accelerations.map(({ group }) => group),
    ...frontsOf(catalog, balancer, listener).map((front) => front.balancer.resource),
  ];
  const related = [
    listener.resource,
    ...groupResources(balancer.groups),
    ...wideRules.map(({ holder }) => holder),
    ...fronts,
  ];
  return {
    ...reached,
    paths,
    balancer,
    listener,
    subject: balancer.resource,
    kind: KINDS[balancer.type],
    port: numberOf(listener.port),
    internetFacing: accelerations.some(({ doubt }) => !doubt) || balancer.internetFacing,
    tls: listener.tls,
    targets: [
      ...new Set(
        listener.backends.flatMap(({ name, targets }) =>
          targets.length > 0 ? targets.map((target) => target.name) : name,
        ),
      ),
    ].filter((name) => name !== balancer.resource.id),
    related: [...new Set(related)].filter((resource) => resource !== balancer.resource),
    conditional: listener.doubt,
    mayBeOpenedBy:
      reached.exposure === 'unknown' && balancer.internetFacing
        ? doubtfulOpening(catalog, balancer, listener)?.holder
        : undefined,
    opening: reached.exposure === 'internet' ? listenerOpening(balancer, listener, wideRules, fronts) : undefined,
  };
}

/** A rule for every address that may apply to the listener. */
function doubtfulOpening(catalog: Catalog, { groups }: LoadBalancer, listener: Listener): GroupRule | undefined {
  return groups
    .flatMap((group) =>
      trafficOf(listener).flatMap((traffic) => [
        ...rulesFor(catalog, group, 'ingress', traffic).filter(({ doubt }) => doubt),
        ...strayRulesFor(catalog, group, 'ingress', traffic),
      ]),
    )
    .find(({ peers }) => isWholeInternet(peers.sure));
}

function listenerOpening(
  balancer: LoadBalancer,
  listener: Listener,
  rules: readonly GroupRule[],
  fronts: readonly Resource[],
): Endpoint['opening'] {
  const front = !balancer.internetFacing && fronts.length > 0 ? listSome(fronts.map(({ id }) => id)) : undefined;
  const facing = front
    ? `The internet reaches it through ${front}`
    : !balancer.internetFacing
      ? `${ATTRIBUTE.denyIpv6} is false, which makes it public over IPv6`
      : isAbsent(balancer.scheme)
        ? 'Scheme is not set, so it is internet-facing'
        : 'It is internet-facing';
  const close = front
    ? `take it out of ${front}`
    : balancer.internetFacing
      ? 'make the load balancer internal'
      : `set ${ATTRIBUTE.denyIpv6} to true`;
  if (balancer.groups.length === 0) {
    const targets = listener.backends.some(({ preservesClients }) => preservesClients)
      ? 'its targets let everyone by'
      : "its targets do not see clients' addresses";
    return {
      cause: `${facing}; it has no security group, and ${targets}.`,
      fix: `Replace it with one that has a security group for your addresses, or ${close}.`,
    };
  }
  const sources = [...new Set(rules.map(({ peers, holder }) => `${listSome(peers.sure.toStrings())} in ${holder.id}`))];
  const hint = balancer.type === 'application' ? ' (in CDK, give the listener open: false)' : '';
  return {
    cause: `${facing}, and ${sources.length > 0 ? `a rule admits ${listSome(sources)}` : 'its rules add up to every address'}.`,
    fix: `Admit only your own addresses${hint}, or ${close}.`,
  };
}
