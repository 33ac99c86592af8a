import { rangePeer } from './peers';
import { trafficFilter } from './traffic';
import { everyone } from '../../../model/peer';
import { ALL_TRAFFIC } from '../../../model/traffic';
import { Uncertainty } from '../../../model/uncertainty';
import { adapter, Link, Resources } from '../resources';
import { Resource, resourceOf } from '../template/resource';
import { TYPE } from '../types';
import { associatedWith } from './subnets';
import { Data, resourceKeyOf, resourceNameOf, Written } from '../../../model/data';
import { Association, NetworkAcl, NetworkAclEntry } from '../../../model/network';

/** 40 for each direction and address family, however far the quota is raised. */
const MOST_ENTRIES = 160;

/** The number of the two entries with which a VPC's default ACL allows everything. */
const DEFAULT_ENTRY_NUMBER = 100;

type NumberedEntry = NetworkAclEntry & { readonly number: number };

export function networkAclOf(resources: Resources, subnetId: Data): Association<NetworkAcl> {
  const association = associatedWith(resources, subnetId, TYPE.networkAclAssociation, 'NetworkAclId');
  if (association?.doubt) return { state: 'unsettled', cause: association.doubt };
  const vpc = resourceOf(resourceOf(subnetId, TYPE.subnet)?.properties.VpcId, TYPE.vpc);
  const id = association?.id ?? vpc?.reference('DefaultNetworkAcl');
  if (resourceOf(id, TYPE.networkAcl, TYPE.vpc)) return adaptNetworkAcl(resources, id);
  return { state: 'unseen', cause: { kind: 'outside-input', what: 'network-acl', name: resourceNameOf(subnetId) } };
}

/** `id` names an ACL of the input, or the default one of a VPC in it. */
const adaptNetworkAcl = adapter((resources, id: Written): Association<NetworkAcl> => {
  const holder = resourceOf(id)!;
  const isDefault = holder.kind === TYPE.vpc;
  const name = resourceNameOf(id);
  const unsettled = (cause: Uncertainty) => ({ state: 'unsettled', cause }) as const;

  const links = resources.linksTo(id, TYPE.networkAclEntry, 'NetworkAclId');
  if (links.length > MOST_ENTRIES) return unsettled({ kind: 'too-many-acl-entries', acl: name });
  const adder = isDefault ? undefined : resources.possibleLinkTo(holder, TYPE.networkAclEntry, 'NetworkAclId');
  if (adder) return unsettled({ kind: 'may-add', adder: adder.id, what: 'entries', to: name });

  const entries: NumberedEntry[] = [];
  for (const link of links) {
    const entry = adaptEntry(link);
    if (!entry) return unsettled({ kind: 'acl-entry', entry: link.resource.id });
    entries.push(entry);
  }
  if (isDefault) entries.push(...defaultEntries(holder));
  entries.sort((a, b) => a.number - b.number);
  return { state: 'known', value: { name, entries, isUntouched: isDefault && links.length === 0 } };
}, resourceKeyOf);

/** Undefined if its place in the order, or what it does, is unknown. */
function adaptEntry({ resource, doubt }: Link): NumberedEntry | undefined {
  const number = resource.at('RuleNumber').number().value;
  const isOutbound = resource.at('Egress').boolean(false).value;
  const action = resource.at('RuleAction').text().value;
  if (number === undefined || isOutbound === undefined || action === undefined) return undefined;
  return {
    ...trafficFilter(resource.at('Protocol'), resource.at('PortRange', 'From'), resource.at('PortRange', 'To')),
    subject: resource,
    number,
    isOutbound,
    allows: action.toLowerCase() === 'allow',
    peers: [
      resource.properties.CidrBlock
        ? rangePeer(resource.at('CidrBlock'), 4)
        : rangePeer(resource.at('Ipv6CidrBlock'), 6),
    ],
    doubt,
  };
}

function defaultEntries(vpc: Resource): NumberedEntry[] {
  const entry = { ...ALL_TRAFFIC, subject: vpc, number: DEFAULT_ENTRY_NUMBER, allows: true, peers: everyone(vpc.at()) };
  return [
    { ...entry, isOutbound: false },
    { ...entry, isOutbound: true },
  ];
}
