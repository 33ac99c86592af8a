import { isManifest } from './subjects';
import { AddressSet, PRIVATE_SPACE, PUBLIC_SPACE } from '../../core/addresses';
import { Model } from '../model';
import { EVERYWHERE, exactly, IPV4, Named, unite } from '../model/aws/admission';
import { Catalog } from '../model/aws/catalog';
import { AwsEndpoint } from '../model/aws/endpoints';
import { Gate, Step, through } from '../model/aws/gate';
import { trafficOf } from '../model/aws/load-balancers';
import { rangesAdmission } from '../model/aws/ranges';
import { rulesFor, SecurityGroup, securityGroupOf } from '../model/aws/security-groups';
import { vpcRanges } from '../model/aws/subnets';
import { covers, tcp } from '../model/aws/traffic';
import { TYPE } from '../model/aws/types';
import { Endpoint, NamedSource } from '../model/endpoint';
import { entriesIn, hasEntries } from '../model/kubernetes/field';
import {
  at,
  identityOf,
  isFields,
  isList,
  isOpaque,
  itemsOf,
  Maybe,
  nameOf,
  numberOf,
  resourceOf,
  textOf,
  whyUnknown,
} from '../model/values';
import { Unknown } from '../read/inputs';
import { Opaque } from '../read/values';

/** A named source as a comparison sees it. */
export interface Source extends NamedSource {
  readonly key: string;
  /** Whether the rule that admits it may not exist. */
  readonly doubtful: boolean;
  /** Every address that it can have. */
  readonly within: AddressSet;
}

/** Something that the input leaves open. Equal keys mean the same open question. */
export interface Doubt {
  readonly key: string;
  readonly reason: string;
  /** Those whom it lets in, if it turns out so. */
  readonly admits?: AddressSet;
}

/** All that is known, and not known, of who can reach an endpoint. */
export interface Reach {
  readonly sure: AddressSet;
  readonly possible: AddressSet;
  readonly named: readonly Source[];
  readonly doubts: readonly Doubt[];
}

export function reachOf(model: Model, endpoint: Endpoint | undefined): Reach {
  if (!endpoint) return { sure: AddressSet.EMPTY, possible: AddressSet.EMPTY, named: [], doubts: [] };
  const { subject, sources, unknowns, exposure } = endpoint;
  const sure = sources.addresses;
  const clauses = unknowns.map((reason) => ({ key: reason, reason }));
  const details = model.aws.detailsOf(endpoint);
  if (details) {
    const { possible, named } = unite([through(details.paths.outer), through(details.paths.inner)]);
    const doubts =
      unknowns.length === 0
        ? []
        : [
            ...openSettings(details),
            ...openRules(model.aws.catalog, details),
            ...openPaths(model.aws.catalog, details),
            ...clauses,
          ];
    return { sure, possible, doubts, named: named.map((source) => awsSource(model.aws.catalog, details, source)) };
  }

  const isExact = unknowns.length === 0 && exposure !== 'unknown';
  const open =
    isExact || !isManifest(subject)
      ? []
      : opaqueIn([subject.body.spec ?? null, at(subject.body, 'metadata', 'annotations') ?? null]);
  // Where the scheme or the controller is in doubt nobody is sure, and a change to the ranges would go unseen.
  const balancer = model.kubernetes.detailsOf(endpoint)?.balancer;
  const listeners = balancer?.listeners.filter(({ port }) => numberOf(port) === endpoint.port) ?? [];
  const ranges = listeners.flatMap(({ filter }) => [
    filter.admission.sure,
    rangesAdmission(entriesIn(filter.ranges)).sure,
  ]);
  const isUnlimited = listeners.some(
    ({ filter }) => !hasEntries(filter.ranges) && filter.admission.possible.contains(IPV4),
  );
  const admits = isUnlimited ? EVERYWHERE : AddressSet.union(ranges);
  return {
    sure,
    possible: isExact ? sure : exposure === 'private' ? PRIVATE_SPACE.union(sure) : EVERYWHERE,
    named: sources.named.map(({ kind, name }) => ({
      kind,
      name,
      key: `${kind} ${name}`,
      doubtful: false,
      within: spaceOf(kind),
    })),
    doubts: [
      ...open.map(doubtAbout),
      ...clauses.map((clause) => ({ ...clause, admits })),
      ...clauses.map(({ reason }) => ({
        key: 'from the internet',
        reason,
        admits: balancer?.scheme.value === 'internal' ? AddressSet.EMPTY : admits,
      })),
    ],
  };
}

function spaceOf(kind: NamedSource['kind']): AddressSet {
  return kind === 'elastic-ip' ? PUBLIC_SPACE.only(4) : kind === 'security-group' ? PRIVATE_SPACE.only(4) : EVERYWHERE;
}

function awsSource(catalog: Catalog, { balancer, cluster }: AwsEndpoint, source: Named): Source {
  const { kind, name, key, doubtful = false } = source;
  const hasIpv6 = balancer ? textOf(balancer.addressType, 'ipv4') !== 'ipv4' : cluster.ipv6 !== false;
  const vpc = resourceOf((source as SecurityGroup).resource?.properties.VpcId, TYPE.vpc);
  const within =
    kind !== 'security-group'
      ? spaceOf(kind)
      : hasIpv6
        ? EVERYWHERE
        : ((vpc && vpcRanges(catalog, vpc))?.intersect(IPV4) ?? spaceOf(kind));
  // Two ranges that are cut from one VPC have one name.
  return { kind, name, doubtful, within, key: `${kind} ${kind === 'vpc' || kind === 'unknown' ? key : name}` };
}

export function opaqueIn(value: Maybe): Opaque[] {
  if (isOpaque(value)) return [value];
  return (isList(value) ? value : isFields(value) ? Object.values(value) : []).flatMap(opaqueIn);
}

function doubtAbout(value: Opaque): Doubt {
  return { key: identityOf(value), reason: whyUnknown(value) };
}

/** The model words a doubt the same whichever dynamic reference, or whichever branches of a condition, lie behind it. */
function openSettings({ balancer, listener, cluster }: AwsEndpoint): Doubt[] {
  const settings = cluster
    ? ['EndpointPublicAccess', 'EndpointPrivateAccess'].map(cluster.network)
    : [balancer.scheme, balancer.addressType, listener.port];
  const values = [...settings, ...(cluster ?? balancer).groups.map(({ value }) => value)].filter(
    (value) => value instanceof Unknown,
  );
  const conditions = [(cluster ?? balancer).resource.condition, listener?.resource.condition].flatMap(
    (condition) => condition ?? [],
  );
  const blocks = cluster?.publicAccess === false ? [] : branchesOf(cluster?.network('PublicAccessCidrs'));
  return [...[...values, ...conditions].map(doubtAbout), ...blocks];
}

/** Who would get through if every open condition went their way. Unknown sources are left out, since they would hide the others. */
function openPaths(catalog: Catalog, { paths, sources, unknowns }: AwsEndpoint): Doubt[] {
  const written = ({ admission: { sure, possible, named } }: Step) =>
    exactly(named.some(({ kind }) => kind === 'unknown' || kind === 'prefix-list') ? sure : possible);
  const conditional = catalog
    .ofType(TYPE.route, TYPE.networkAclEntry)
    .filter(({ condition }) => condition && unknowns.includes(condition.reason));
  const hopeful = (gate: Gate) => through(gate, written).sure.subtract(sources.addresses);
  return [
    ...(['outer', 'inner'] as const).map((side) => ({
      key: `${side} path`,
      reason: unknowns[0],
      admits: hopeful(paths[side]),
    })),
    ...conditional.map(({ logicalId, condition }) => ({
      key: `${logicalId} ${condition!.identity}`,
      reason: condition!.reason,
    })),
  ];
}

/** Rules that may or may not apply. One unknown source makes everyone possible, and would hide a change to these. */
function openRules(catalog: Catalog, { balancer, listener, cluster, port, conditional }: AwsEndpoint): Doubt[] {
  const host = cluster ?? balancer;
  const hostDoubt = conditional ?? (balancer?.scheme instanceof Unknown ? balancer.scheme.reason : undefined);
  const groups = host.groups.flatMap((group) =>
    itemsOf(group.value).map(({ value, doubt }) => ({
      group: doubt ? securityGroupOf(value) : group,
      doubt: doubt ?? hostDoubt,
    })),
  );
  return (listener ? trafficOf(listener) : [tcp(port)]).flatMap((traffic) =>
    groups.flatMap(({ group, doubt: groupDoubt }) =>
      rulesFor(catalog, group, 'ingress', traffic).flatMap((rule) => {
        const ports = covers(rule, traffic)
          ? undefined
          : `it is unknown whether a rule for ports ${nameOf(rule.from)} to ${nameOf(rule.to)} applies`;
        const reason = rule.doubt ?? ports ?? groupDoubt;
        const written =
          rule.holder.type === TYPE.securityGroup && rule.doubt
            ? rule.holder.properties.SecurityGroupIngress
            : rule.fields;
        const branches = branchesOf(written);
        return reason
          ? [
              { key: `rule ${reason} ${identityOf(rule.holder.condition)}`, reason, admits: rule.peers.sure },
              ...branches,
            ]
          : branches;
      }),
    ),
  );
}

/** The choices in a value. Their identities tell the branches apart, so that swapping two is a change. */
function branchesOf(value: Maybe): Doubt[] {
  return opaqueIn(value)
    .filter((part) => part instanceof Unknown && part.candidates)
    .map(doubtAbout);
}
