import { Admission, IPV4 } from './admission';
import { Catalog } from './catalog';
import { whyUndelivered } from './delivery';
import { AwsEndpoint } from './endpoints';
import { groupsGate, travellerOf } from './flows';
import { through } from './gate';
import { Host } from './hosts';
import type { AwsModel } from './index';
import { trafficOf } from './load-balancers';
import { securityGroupOf } from './security-groups';
import { vpcOf, vpcRanges } from './subnets';
import { tcp } from './traffic';
import { TYPE } from './types';
import { Trace, Traveller, walk } from './walk';
import { AddressSet, isWholeInternet, PRIVATE_SPACE } from '../../../core/addresses';
import { listSome } from '../../../core/text';
import { Value } from '../../read/inputs';
import { Endpoint } from '../endpoint';
import { resourceOf } from '../values';

/** Who connects: hosts with these addresses and no security group that a rule names, or hosts with this one group. */
export type PathSource = { readonly addresses: AddressSet } | { readonly group: Value };

/** Whether a source gets through to an endpoint, with the steps of the path or those that block it. */
export function tracePath(
  aws: AwsModel,
  endpoint: Endpoint,
  source: PathSource,
  { assumeOpenSubnets = false } = {},
): Trace {
  const own = aws.detailsOf(endpoint);
  if (!own) return bySources(endpoint, source);
  const { catalog } = aws;
  const host = own.cluster ?? own.balancer;
  const who =
    'group' in source
      ? member(catalog, source.group, host)
      : { name: listSome(source.addresses.toStrings()), addresses: source.addresses, groups: [] };

  const isInside = 'group' in source || PRIVATE_SPACE.contains(who.addresses);
  // Inside the VPC, the cluster's name resolves to its private endpoint whenever that is on.
  const ways = 'group' in source && own.cluster?.privateAccess ? [own.paths.inner] : [own.paths.outer, own.paths.inner];
  const front = walk({ any: ways }, { ...who, assumeOpenSubnets });
  if (front.verdict === 'blocked') {
    const mayComeRound = isInside && !own.cluster?.privateAccess && admitsNatGateways(through(own.paths.outer));
    return mayComeRound
      ? {
          verdict: 'unknown',
          steps: [...front.steps, `${who.name} may arrive from the public address of a NAT gateway`],
        }
      : front;
  }

  if ('group' in source && own.cluster?.privateAccess !== false) {
    const traffic = own.listener ? trafficOf(own.listener) : [tcp(own.port)];
    const groups = [securityGroupOf(source.group)];
    const out = walk(
      { any: traffic.map((each) => groupsGate(catalog, { groups }, 'egress', each)) },
      travellerOf(host),
    );
    if (out.verdict === 'blocked') return out;
    return onward(catalog, own, {
      verdict: out.verdict === 'reachable' ? front.verdict : out.verdict,
      steps: [...out.steps, ...front.steps],
    });
  }
  return onward(catalog, own, front);
}

function member(catalog: Catalog, value: Value, destination: Host): Traveller {
  const group = securityGroupOf(value);
  const vpc = resourceOf(group.resource?.properties.VpcId, TYPE.vpc) ?? vpcOf(destination.subnets);
  return {
    name: `security group ${group.name}`,
    addresses: vpcRanges(catalog, vpc) ?? PRIVATE_SPACE.intersect(IPV4),
    groups: [group],
  };
}

function admitsNatGateways({ possible, named }: Admission): boolean {
  return isWholeInternet(possible) || named.some(({ kind }) => kind === 'elastic-ip');
}

/** Adds the hop to the targets. A listener that takes the connection and cannot pass it on is neither reachable nor blocked. */
function onward(catalog: Catalog, { balancer, listener, targets }: AwsEndpoint, front: Trace): Trace {
  if (!listener || targets.length === 0) return front;
  const hops = listener.backends.flatMap((backend) =>
    backend.targets.length === 0
      ? [undefined]
      : backend.targets.map((target) => whyUndelivered(catalog, balancer, listener, backend, target)),
  );
  if (hops.includes(undefined)) {
    return { ...front, steps: [...front.steps, `the listener forwards to ${listSome(targets)}`] };
  }
  return {
    verdict: front.verdict === 'unknown' ? 'unknown' : 'partial',
    steps: [...front.steps, `the listener reaches no target: ${hops[0]}`],
  };
}

/** For an endpoint that a controller makes, of which only the sources are known. */
function bySources({ sources, unknowns, exposure }: Endpoint, source: PathSource): Trace {
  if ('group' in source) {
    return { verdict: 'unknown', steps: ['the endpoint admits addresses, and those of a security group are unknown'] };
  }
  const name = listSome(source.addresses.toStrings());
  if (
    exposure === 'private' &&
    !source.addresses.overlaps(PRIVATE_SPACE) &&
    (isWholeInternet(sources.addresses) || !sources.addresses.overlaps(source.addresses))
  ) {
    return { verdict: 'blocked', steps: ['the load balancer is internal'] };
  }
  if (sources.addresses.contains(source.addresses)) {
    return { verdict: 'reachable', steps: [`its sources include ${name}`] };
  }
  const vague = sources.named.filter(({ kind }) => kind !== 'security-group' && kind !== 'elastic-ip');
  const doubts = [...unknowns, ...vague.map((named) => `the addresses of ${named.name} are not in the input`)];
  if (doubts.length > 0) return { verdict: 'unknown', steps: doubts };
  const verdict = sources.addresses.overlaps(source.addresses) ? 'partial' : 'blocked';
  return {
    verdict,
    steps: [
      `it admits only ${listSome([...sources.addresses.toStrings(), ...sources.named.map((named) => named.name)]) || 'nobody'}`,
    ],
  };
}
