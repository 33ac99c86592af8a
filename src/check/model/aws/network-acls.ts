import { Admission, EVERYBODY, exactly, IPV4, IPV6, perhaps, unite } from './admission';
import { Catalog, keyOf, labelOf } from './catalog';
import { assumed, Gate, OPEN, Step, step, unseenSubnet } from './gate';
import { rangeAdmission } from './ranges';
import { associationOf, Subnet } from './subnets';
import { covers, portsOf, Traffic, TrafficFilter, trafficKey, trafficLabel, Transport, unsettledPart } from './traffic';
import { TYPE } from './types';
import { AddressSet, PRIVATE_SPACE } from '../../../core/addresses';
import { Bounds, isWithin, PORTS } from '../../../core/limits';
import { Reference } from '../../read/inputs';
import { at, booleanOf, Maybe, numberOf, resourceOf, textOf, whyUnknown } from '../values';

/** The ports that a client can connect from, and that replies go to. */
const ANY_CLIENT_PORT = { min: 1024, max: PORTS.max };

/** Those that Linux, macOS and Windows pick by themselves. */
const USUAL_CLIENT_PORT = { min: 32768, max: PORTS.max };

/** 40 for each direction and address family, however far the quota is raised. */
const MAX_ENTRIES = 160;

interface Entry extends TrafficFilter {
  readonly number: number;
  readonly outbound: boolean;
  readonly allows: boolean;
  readonly peers: Admission;
  readonly doubt?: string;
}

/** The entries in the order in which they apply, or why that is not known. */
function entriesOf(catalog: Catalog, acl: Maybe): Entry[] | string {
  const links = catalog.linksTo(acl, TYPE.networkAclEntry, 'NetworkAclId');
  if (links.length > MAX_ENTRIES) return `network ACL ${labelOf(acl)} has more entries than AWS allows`;
  const own = resourceOf(acl, 'AWS::EC2::NetworkAcl');
  const stray = own && catalog.strayLinkTo(own, TYPE.networkAclEntry, 'NetworkAclId');
  if (stray) return `${stray.id} may add entries to network ACL ${own.id}`;
  const entries: Entry[] = [];
  for (const {
    resource: { id, properties },
    doubt,
  } of links) {
    const [number, outbound, action] = [
      numberOf(properties.RuleNumber),
      booleanOf(properties.Egress, false),
      textOf(properties.RuleAction),
    ];
    if (number === undefined || outbound === undefined || action === undefined) {
      return `the number, direction or action of ${id} is unknown`;
    }
    entries.push({
      number,
      outbound,
      doubt,
      allows: action.toLowerCase() === 'allow',
      protocol: properties.Protocol,
      from: at(properties, 'PortRange', 'From'),
      to: at(properties, 'PortRange', 'To'),
      peers: properties.CidrBlock
        ? rangeAdmission(properties.CidrBlock, IPV4)
        : rangeAdmission(properties.Ipv6CidrBlock, IPV6),
    });
  }
  if (!own) {
    const open = { number: 100, allows: true, protocol: -1, from: undefined, to: undefined, peers: EVERYBODY };
    entries.push({ ...open, outbound: false }, { ...open, outbound: true });
  }
  return entries.sort((a, b) => a.number - b.number);
}

/** The first entry that matches decides. */
function allowed(entries: readonly Entry[], traffic: Traffic): Admission {
  let [sure, possible, surelyDenied, possiblyDenied] = Array<AddressSet>(4).fill(AddressSet.EMPTY);
  const doubts: string[] = [];
  const named = [];
  for (const entry of entries) {
    const applies = covers(entry, traffic);
    if (applies === false) continue;
    const peers = perhaps(
      entry.peers,
      entry.doubt ?? (applies ? undefined : whyUnknown(unsettledPart(entry, traffic))),
    );
    doubts.push(...peers.doubts);
    if (entry.allows) {
      [sure, possible] = [
        sure.union(peers.sure.subtract(possiblyDenied)),
        possible.union(peers.possible.subtract(surelyDenied)),
      ];
      named.push(...peers.named.filter(({ kind }) => kind === 'elastic-ip'));
    } else {
      [surelyDenied, possiblyDenied] = [surelyDenied.union(peers.sure), possiblyDenied.union(peers.possible)];
    }
  }
  return sure.contains(possible) ? exactly(sure, named) : { sure, possible, named, doubts };
}

/** The answer changes only where an entry's range starts or ends. */
function allowedOnSomePort(entries: readonly Entry[], transport: Transport, bounds: Bounds): Admission {
  const edges = entries.map(portsOf).flatMap((ports) => (ports ? [ports.min, ports.max + 1] : []));
  const ports = new Set([bounds.min, ...edges.filter((port) => isWithin(port, bounds))]);
  return unite([...ports].map((port) => allowed(entries, { transport, port })));
}

/** The side of a connection that is in the subnet. An `exposed` server also has clients that choose their own port to get past. */
export type Role = 'client' | 'server' | 'exposed';

/** The peers with which a subnet's network ACL allows a connection and its replies. */
export function aclGate(catalog: Catalog, subnet: Subnet, role: Role, traffic: Traffic): Gate {
  const association = associationOf(catalog, subnet, 'NetworkAcl');
  if (association?.doubt) return step(perhaps(EVERYBODY, association.doubt), undefined);
  const acl = association?.value ?? (subnet.vpc && new Reference(subnet.vpc, 'DefaultNetworkAcl'));
  if (!resourceOf(acl, 'AWS::EC2::NetworkAcl', TYPE.vpc)) {
    return unseenSubnet(`the network ACL of subnet ${subnet.name} is not in the input`);
  }
  if (resourceOf(acl, TYPE.vpc) && catalog.linksTo(acl, TYPE.networkAclEntry, 'NetworkAclId').length === 0) return OPEN;

  const entries = catalog.once('acl entries', keyOf(acl), () => entriesOf(catalog, acl));
  if (typeof entries === 'string') return step(perhaps(EVERYBODY, entries), undefined);
  // Traffic inside a subnet does not cross its ACL.
  const inside = subnet.range
    ? exactly(subnet.range)
    : perhaps(exactly(subnet.within.intersect(PRIVATE_SPACE)), `the range of subnet ${subnet.name} is unknown`);
  const leg = (outbound: boolean, replyPorts?: Bounds): Step => {
    const what = replyPorts
      ? `${traffic.transport.toUpperCase()} replies on ports ${replyPorts.min}-${replyPorts.max}`
      : trafficLabel(traffic);
    const admission = catalog.once(
      'acl',
      `${keyOf(acl)} ${outbound} ${replyPorts ? what : trafficKey(traffic)}`,
      () => {
        const own = entries.filter((entry) => entry.outbound === outbound);
        return replyPorts ? allowedOnSomePort(own, traffic.transport, replyPorts) : allowed(own, traffic);
      },
    );
    const name = `network ACL ${labelOf(acl)} of subnet ${subnet.name}`;
    return {
      admission: unite([admission, inside]),
      describe: (passed, who) => `${name} ${passed ? 'allows' : 'denies'} ${what} ${outbound ? 'to' : 'from'} ${who}`,
    };
  };
  const replies: Gate[] = [leg(role !== 'client', USUAL_CLIENT_PORT)];
  if (role === 'exposed') {
    replies.push(
      assumed(
        `network ACL ${labelOf(acl)} allows replies only to unusual client ports`,
        leg(true, ANY_CLIENT_PORT).admission,
      ),
    );
  }
  return { all: [leg(role === 'client'), { any: replies }] };
}
