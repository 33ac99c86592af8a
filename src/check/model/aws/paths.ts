import { acceleratedGate, accelerationsOf } from './accelerators';
import {
  Admission,
  EVERYBODY,
  EVERYWHERE,
  exactly,
  IPV4,
  IPV6,
  NOBODY,
  OUTSIDE,
  passing,
  perhaps,
  sourceNames,
  unite,
} from './admission';
import { ATTRIBUTE } from './attributes';
import { Catalog } from './catalog';
import { Cluster } from './clusters';
import { groupsGate, travellerOf } from './flows';
import { assumed, Gate, OPEN, step, unseenSubnet } from './gate';
import { Host } from './hosts';
import { balancerAttribute, frontsOf, Listener, LoadBalancer, trafficOf } from './load-balancers';
import { aclGate } from './network-acls';
import { rangesAdmission } from './ranges';
import { internetRoute, mayBeLinked } from './routes';
import { groupsStep, rulesFor } from './security-groups';
import { Subnet, vpcOf, vpcRanges } from './subnets';
import { Backend, Target } from './target-groups';
import { tcp, Traffic } from './traffic';
import { TYPE } from './types';
import { AddressSet, PRIVATE_SPACE, tooWideFamily } from '../../../core/addresses';
import { EKS_API_PORT } from '../../../core/eks';
import { listSome } from '../../../core/text';
import { Reference } from '../../read/inputs';
import { booleanOf, listOf, Maybe, mayBeEmpty, textOf, whyUnknown } from '../values';

/** The two ways to an endpoint. */
export interface Paths {
  /** From the internet. */
  readonly outer: Gate;
  /** From the VPC and the networks joined to it. Their routes are not followed: another stack or team often adds them. */
  readonly inner: Gate;
}

/** A step that a setting turns on or off. `value` is where the setting comes from, for when it is unknown. */
function toggle(on: boolean | undefined, value: Maybe, passes: string | undefined, blocks: string): Gate {
  return step(on === undefined ? perhaps(EVERYBODY, whyUnknown(value)) : on ? EVERYBODY : NOBODY, passes, blocks);
}

function exists(doubt: string | undefined): Gate {
  return doubt ? step(perhaps(EVERYBODY, doubt), undefined) : OPEN;
}

function inSomeSubnet({ subnets }: Host, gateOf: (subnet: Subnet) => Gate): Gate {
  return subnets.length === 0 ? unseenSubnet('its subnets are not in the input') : { any: subnets.map(gateOf) };
}

/** From the internet to a host that has a public address. */
export function fromInternet(catalog: Catalog, host: Host, traffic: Traffic): Gate {
  return {
    all: [
      step(exactly(OUTSIDE), undefined),
      inSomeSubnet(host, (subnet) => ({
        all: [internetRoute(catalog, subnet), aclGate(catalog, subnet, 'exposed', traffic)],
      })),
      groupsGate(catalog, host, 'ingress', traffic),
    ],
  };
}

/** To a host's private addresses. */
function fromInside(catalog: Catalog, host: Host, traffic: Traffic, mayUsePublicRanges: boolean): Gate {
  const local = [vpcRanges(catalog, vpcOf(host.subnets)), ...host.subnets.map(({ range }) => range)];
  const own = AddressSet.union([PRIVATE_SPACE, ...local.flatMap((range) => range ?? [])]);
  const origins: Gate[] = [step(exactly(own), undefined)];
  // Whoever gave a construct of this library private access from a public range has said that a network uses it.
  const mayBeJoined =
    host.resource.declared === 'private' ||
    host.subnets.length === 0 ||
    host.subnets.some((subnet) => mayBeLinked(catalog, subnet));
  if (mayUsePublicRanges && mayBeJoined) {
    // A company may number its own network from public space. A rule that names such a range tells us so; 0.0.0.0/0 does not.
    const named = host.groups
      .flatMap((group) => rulesFor(catalog, group, 'ingress', traffic))
      .map(({ peers }) => peers.sure)
      .filter((range) => !own.contains(range) && !tooWideFamily(range));
    origins.push(
      assumed(
        'only a network that is joined to the VPC and uses these public addresses can connect',
        exactly(AddressSet.union(named)),
      ),
    );
  }
  return {
    all: [
      { any: origins },
      inSomeSubnet(host, (subnet) => aclGate(catalog, subnet, 'exposed', traffic)),
      groupsGate(catalog, host, 'ingress', traffic),
    ],
  };
}

function addressFamilies({ addressType }: LoadBalancer, side: 'outer' | 'inner'): Gate {
  const type = textOf(addressType, 'ipv4');
  if (type === 'ipv4') return step(exactly(IPV4), undefined, 'the load balancer has no IPv6 address');
  if (type === undefined) {
    return step(unite([exactly(IPV4), perhaps(exactly(IPV6), whyUnknown(addressType))]), undefined);
  }
  return side === 'outer' && type === 'dualstack-without-public-ipv4'
    ? step(exactly(IPV6), undefined, 'the load balancer has no public IPv4 address')
    : OPEN;
}

/** The scheme decides for IPv4. IPv6 addresses are always public, so there an attribute decides, and the scheme is only its default. */
function scheme(balancer: LoadBalancer): Gate {
  const { internetFacing } = balancer;
  const attribute = balancerAttribute(balancer, ATTRIBUTE.denyIpv6);
  const facing = toggle(
    internetFacing,
    balancer.scheme,
    'the load balancer is internet-facing',
    'the load balancer is internal',
  );
  if (attribute === undefined) return facing;
  const denies = booleanOf(attribute);
  const ipv6 = toggle(
    denies === undefined ? undefined : !denies,
    attribute,
    `${ATTRIBUTE.denyIpv6} is false`,
    `${ATTRIBUTE.denyIpv6} is true`,
  );
  return { any: [{ all: [step(exactly(IPV4), undefined), facing] }, { all: [step(exactly(IPV6), undefined), ipv6] }] };
}

/** Whether a target may have a rule that names the load balancer's group, which admits whoever comes through it. */
export function mayAdmitGroups({ named, doubts }: Admission, balancer: LoadBalancer): boolean {
  return (
    balancer.groups.length > 0 &&
    (doubts.length > 0 || !passing(exactly(AddressSet.EMPTY, named), travellerOf(balancer)).possible.isEmpty)
  );
}

/** Where a Network Load Balancer preserves client addresses, its targets' groups filter clients too. */
function atTargets(catalog: Catalog, balancer: LoadBalancer, listener: Listener, { transport }: Traffic): Gate {
  if (balancer.type !== 'network' || listener.backends.length === 0) return OPEN;
  const unseen = (what: string): Gate =>
    balancer.groups.length > 0
      ? OPEN
      : step(perhaps(EVERYBODY, `the load balancer has no security group, and ${what}`), undefined);

  const atTarget = ({ name, host, port, doubt }: Target): Gate => {
    if (!host) return unseen(`the groups of its target ${name} are not in the input`);
    if (host.groups.length === 0) return OPEN;
    const filter = groupsStep(catalog, host.groups, 'ingress', { transport, port });
    if (mayAdmitGroups(filter.admission, balancer)) return OPEN;
    return { all: [exists(doubt), step(EVERYBODY, `target ${name} sees the client's own address`), filter] };
  };

  const atBackend = ({ name, resource, preservesClients, family, targets }: Backend): Gate => {
    if (!resource) return unseen(`its target group ${name} is not in the input`);
    if (preservesClients === false) return OPEN;
    if (preservesClients === undefined || !family) {
      return unseen(`it is unknown whether ${name} preserves client addresses`);
    }
    const filtered =
      targets.length === 0 ? unseen(`the targets of ${name} are not in the input`) : { any: targets.map(atTarget) };
    // A client of the other address family arrives from the load balancer's own address.
    const translated = exactly(family === 4 ? IPV6 : IPV4);
    return {
      any: [
        filtered,
        {
          admission: translated,
          describe: (passed, who) => (passed ? `${name} cannot see the address of ${who}` : undefined),
        },
      ],
    };
  };
  return {
    any: listener.backends.map((backend) =>
      catalog.once('at backend', `${balancer.resource.id} ${backend.name} ${transport}`, () => atBackend(backend)),
    ),
  };
}

/** Consumers of an endpoint service that the load balancer's groups do not filter. */
function privateLink(catalog: Catalog, { resource }: LoadBalancer): Admission {
  if (resource.properties.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic !== 'off') return NOBODY;
  const services = catalog.linksTo(new Reference(resource), TYPE.endpointService, 'NetworkLoadBalancerArns');
  const name = services.length > 0 ? `PrivateLink consumers of ${services[0].resource.id}` : 'PrivateLink consumers';
  return {
    ...perhaps(exactly(PRIVATE_SPACE), 'its security groups do not filter PrivateLink traffic'),
    named: [{ kind: 'unknown', key: name, name }],
  };
}

/** `beyond` is the part of the path after the load balancer. */
export function listenerPaths(catalog: Catalog, balancer: LoadBalancer, listener: Listener, beyond = atTargets): Paths {
  const each = (front: (traffic: Traffic) => Gate[]): Gate => ({
    any: trafficOf(listener).map((traffic) => ({
      all: [...front(traffic), beyond(catalog, balancer, listener, traffic)],
    })),
  });
  const direct = each((traffic) => [
    scheme(balancer),
    addressFamilies(balancer, 'outer'),
    fromInternet(catalog, balancer, traffic),
  ]);
  const accelerated = trafficOf(listener).flatMap((traffic) =>
    accelerationsOf(catalog, balancer, traffic).map((acceleration) =>
      acceleratedGate(catalog, balancer, acceleration, traffic, beyond(catalog, balancer, listener, traffic)),
    ),
  );
  const forwarded = frontsOf(catalog, balancer, listener).map((front): Gate => ({
    all: [
      step(EVERYBODY, `${front.balancer.resource.id} forwards to it`),
      listenerPaths(catalog, front.balancer, front.listener).outer,
    ],
  }));
  const outer = { any: [direct, ...accelerated, ...forwarded] };
  const inner = each((traffic) => [
    addressFamilies(balancer, 'inner'),
    fromInside(catalog, balancer, traffic, !balancer.internetFacing),
  ]);
  return {
    outer: { all: [exists(listener.doubt), outer] },
    inner: { all: [exists(listener.doubt), { any: [inner, step(privateLink(catalog, balancer), undefined)] }] },
  };
}

/** Who `PublicAccessCidrs` admits. With no block in it, that is everyone. */
export function publicAllowlist(cluster: Cluster): Admission {
  const list = cluster.network('PublicAccessCidrs');
  const everyone = cluster.ipv6 === false ? IPV4 : EVERYWHERE;
  if (listOf(list).length === 0) return cluster.ipv6 ? EVERYBODY : exactly(IPV4);
  return unite([
    rangesAdmission(list, everyone),
    mayBeEmpty(list) ? perhaps(exactly(everyone), whyUnknown(listOf(list)[0])) : NOBODY,
  ]);
}

export function clusterPaths(catalog: Catalog, cluster: Cluster): Paths {
  const admission = publicAllowlist(cluster);
  const allowlist: Gate = {
    admission,
    describe: (passed, who) =>
      passed
        ? `PublicAccessCidrs admits ${who}`
        : `PublicAccessCidrs does not admit ${who} (only ${listSome(sourceNames(admission))})`,
  };
  const endpoint = (side: 'public' | 'private', on: boolean | undefined, property: string) => [
    exists(cluster.resource.condition?.reason),
    toggle(on, cluster.network(property), `the ${side} endpoint is on`, `the ${side} endpoint is off`),
  ];
  const families = cluster.ipv6 === false ? step(exactly(IPV4), undefined, 'the cluster has no IPv6 address') : OPEN;
  return {
    outer: { all: [...endpoint('public', cluster.publicAccess, 'EndpointPublicAccess'), allowlist] },
    inner: {
      all: [
        ...endpoint('private', cluster.privateAccess, 'EndpointPrivateAccess'),
        families,
        fromInside(catalog, cluster, tcp(EKS_API_PORT), true),
      ],
    },
  };
}
