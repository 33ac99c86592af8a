import { Admission, EVERYBODY, exactly, IPV4, IPV6, Named, NOBODY, perhaps, sourceNames, unite } from './admission';
import { Catalog, groupBy, keyOf, labelOf } from './catalog';
import { Step } from './gate';
import { cidrOf, prefixListAdmission, rangeAdmission } from './ranges';
import {
  covers,
  portsOf,
  protocolOf,
  Traffic,
  TrafficFilter,
  trafficKey,
  trafficLabel,
  unsettledPart,
} from './traffic';
import { TYPE } from './types';
import { AddressSet } from '../../../core/addresses';
import { listSome } from '../../../core/text';
import { Computed, Reference, Resource, Unknown, Value } from '../../read/inputs';
import {
  at,
  identityOf,
  isAbsent,
  isOpaque,
  itemsOf,
  listOf,
  Maybe,
  numberOf,
  resourceOf,
  whyUnknown,
} from '../values';

export type Direction = 'ingress' | 'egress';

const SPELLING = {
  ingress: {
    type: TYPE.ingressRule,
    inline: 'SecurityGroupIngress',
    group: 'SourceSecurityGroupId',
    prefixList: 'SourcePrefixListId',
  },
  egress: {
    type: TYPE.egressRule,
    inline: 'SecurityGroupEgress',
    group: 'DestinationSecurityGroupId',
    prefixList: 'DestinationPrefixListId',
  },
} as const;

export const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

/** A rule, written inside its group or as a resource of its own. */
export interface GroupRule extends TrafficFilter {
  /** The resource that it is written in. */
  readonly holder: Resource;
  readonly direction: Direction;
  readonly fields: Value;
  readonly group: Maybe;
  readonly prefixList: Maybe;
  readonly peers: Admission;
  /** Why it may not exist. */
  readonly doubt?: string;
}

export interface SecurityGroup extends Named {
  readonly value: Value;
  /** Absent for a group that AWS makes, or that is not in the input. */
  readonly resource?: Resource;
  /** The resource whose deployment makes the group. Absent if it is not in the input, and may have other rules. */
  readonly maker?: Resource;
}

export function securityGroupOf(value: Value): SecurityGroup {
  const resource = resourceOf(value, TYPE.securityGroup);
  const isImplicit =
    value instanceof Reference && ['ClusterSecurityGroupId', 'DefaultSecurityGroup'].includes(value.attribute ?? '');
  const maker = resource ?? (isImplicit ? resourceOf(value, TYPE.cluster, TYPE.vpc) : undefined);
  return {
    kind: 'security-group',
    key: keyOf(value),
    name: labelOf(value),
    value,
    resource,
    maker,
    unsettled: !maker && isOpaque(value),
  };
}

/** The groups of a list, or the VPC's default group, which AWS attaches where none is named. */
export function groupsOrDefault(list: Maybe, vpc: Resource | undefined): SecurityGroup[] {
  const values = listOf(list);
  if (values.length > 0) return values.map(securityGroupOf);
  const fallback = new Unknown(
    "the rules of the VPC's default security group are not in the input",
    'the default security group',
  );
  return [securityGroupOf(vpc ? new Reference(vpc, 'DefaultSecurityGroup') : fallback)];
}

/** The rules that a group, or a rule resource, holds in its own properties. */
export function rulesWrittenIn(catalog: Catalog, holder: Resource, direction: Direction): readonly GroupRule[] {
  const spelling = SPELLING[direction];
  return catalog.once(`${direction} written`, holder.id, () => {
    const written = holder.type === spelling.type ? holder.properties : holder.properties[spelling.inline];
    return itemsOf(written).map(({ value: fields, doubt }) => {
      const group = at(fields, spelling.group) ?? at(fields, 'SourceSecurityGroupName');
      const prefixList = at(fields, spelling.prefixList);
      const protocol = at(fields, 'IpProtocol');
      const from = at(fields, 'FromPort');
      const to = at(fields, 'ToPort');
      return {
        holder,
        direction,
        fields,
        group,
        prefixList,
        protocol,
        from,
        to,
        doubt,
        peers: peersOf(catalog, fields, group, prefixList),
      };
    });
  });
}

function peersOf(catalog: Catalog, fields: Value, group: Maybe, prefixList: Maybe): Admission {
  if (isOpaque(fields)) return rangeAdmission(fields);
  const each = (value: Maybe, read: (choice: Value) => Admission) =>
    itemsOf(value).map((item) => perhaps(read(item.value), item.doubt));
  return unite([
    ...each(at(fields, 'CidrIp'), (cidr) => rangeAdmission(cidr, IPV4)),
    ...each(at(fields, 'CidrIpv6'), (cidr) => rangeAdmission(cidr, IPV6)),
    ...each(prefixList, (list) => prefixListAdmission(catalog, list)),
    ...each(group, (id) => exactly(AddressSet.EMPTY, [securityGroupOf(id)])),
  ]);
}

/** Every rule in the input, of whichever group. */
export function allRules(catalog: Catalog): readonly GroupRule[] {
  return catalog.once('all rules', '', () =>
    DIRECTIONS.flatMap((direction) =>
      catalog
        .ofType(TYPE.securityGroup, SPELLING[direction].type)
        .flatMap((holder) => rulesWrittenIn(catalog, holder, direction)),
    ),
  );
}

/** The rules that the input gives a group, in whichever stack. */
export function rulesOf(catalog: Catalog, group: SecurityGroup, direction: Direction): readonly GroupRule[] {
  return catalog.once(`${direction} rules`, group.key, () => [
    ...(group.resource ? rulesWrittenIn(catalog, group.resource, direction) : []),
    ...['GroupId', 'GroupName']
      .flatMap((property) => catalog.linksTo(group.value, SPELLING[direction].type, property))
      .flatMap(({ resource, doubt }) =>
        rulesWrittenIn(catalog, resource, direction).map((rule) => (doubt ? { ...rule, doubt } : rule)),
      ),
  ]);
}

/** Finds the rules that may apply to a port without reading those for other single ports. */
function byPort(rules: readonly GroupRule[]): (traffic: Traffic) => readonly GroupRule[] {
  const index = groupBy(rules, (rule) => {
    const ports = portsOf(rule);
    return ports && ports.min === ports.max && !isOpaque(rule.protocol) ? String(ports.min) : 'several';
  });
  return ({ port }) =>
    numberOf(port) === undefined ? rules : [String(numberOf(port)), 'several'].flatMap((key) => index.get(key) ?? []);
}

/** The rules of a group that apply to the traffic, or may. */
export function rulesFor(catalog: Catalog, group: SecurityGroup, direction: Direction, traffic: Traffic): GroupRule[] {
  const find = catalog.once(`${direction} by port`, group.key, () => byPort(rulesOf(catalog, group, direction)));
  return find(traffic).filter((rule) => covers(rule, traffic) !== false);
}

function admissionOf(rule: GroupRule, traffic: Traffic): Admission {
  const applies = covers(rule, traffic);
  return applies === false
    ? NOBODY
    : perhaps(rule.peers, rule.doubt ?? (applies ? undefined : whyUnknown(unsettledPart(rule, traffic))));
}

/** What a group lets by without a rule in the input. */
function unwritten(catalog: Catalog, group: SecurityGroup, direction: Direction): Admission {
  const { maker, value } = group;
  if (!maker) {
    return perhaps(
      EVERYBODY,
      isOpaque(value) ? whyUnknown(value) : `the rules of security group ${group.name} are not in the input`,
    );
  }
  const unread = catalog.unreadUserOf(maker);
  if (unread && group.resource) {
    return perhaps(EVERYBODY, `${unread.id}, which is not read, may give ${group.name} rules`);
  }
  if (catalog.linksTo(value, 'Custom::VpcRestrictDefaultSG', 'DefaultSecurityGroupId').length > 0) return NOBODY;
  if (direction === 'ingress') return group.resource ? NOBODY : exactly(AddressSet.EMPTY, [group]);
  if (!group.resource) return EVERYBODY;
  // CloudFormation removes the rule that lets everything out as soon as a group has another.
  const rules = rulesOf(catalog, group, direction);
  if (rules.some(({ doubt, fields }) => !doubt && !isOpaque(fields))) return NOBODY;
  return perhaps(EVERYBODY, rules[0] && (rules[0].doubt ?? whyUnknown(rules[0].fields)));
}

/** A parameter or an import cannot name a group of its own stack. What a custom resource returns can. */
function mayNameOwnStack(value: Maybe): boolean {
  if (value instanceof Computed) return value.fn !== 'Fn::ImportValue' && value.args.flat().some(mayNameOwnStack);
  return value instanceof Reference && value.resource.type !== 'AWS::CloudFormation::Stack';
}

interface Strays {
  readonly rules: readonly GroupRule[];
  readonly admission: Admission;
}

/** A rule whose group is a parameter or an import may be meant for a group that another stack makes. */
function straysOf(catalog: Catalog, { maker }: SecurityGroup, direction: Direction, traffic: Traffic): Strays {
  const strays = catalog.once('stray rules', direction, () => {
    const rules = catalog
      .ofType(SPELLING[direction].type)
      .filter(
        ({ properties: { GroupId } }) =>
          !isAbsent(GroupId) && itemsOf(GroupId).some(({ value }) => securityGroupOf(value).unsettled),
      )
      .flatMap((holder) => rulesWrittenIn(catalog, holder, direction));
    return { find: byPort(rules), stacks: new Set(rules.map(({ holder }) => holder.stack)) };
  });
  if (!maker || strays.stacks.size === 0) return { rules: [], admission: NOBODY };
  const ownStack = strays.stacks.has(maker.stack) ? maker.stack : '';
  return catalog.once(`stray ${direction}`, `${ownStack} ${trafficKey(traffic)}`, () => {
    const rules = strays
      .find(traffic)
      .filter((rule) => covers(rule, traffic) !== false)
      .filter(({ holder }) => holder.stack !== maker.stack || mayNameOwnStack(holder.properties.GroupId));
    const [first] = rules;
    const doubt =
      first && `rule ${first.holder.id} may belong to any group, since ${whyUnknown(first.holder.properties.GroupId)}`;
    return { rules, admission: perhaps(unite(rules.map(({ peers }) => peers)), doubt) };
  });
}

/** The rules of other stacks that may belong to a group, and apply to the traffic. */
export function strayRulesFor(
  catalog: Catalog,
  group: SecurityGroup,
  direction: Direction,
  traffic: Traffic,
): readonly GroupRule[] {
  return straysOf(catalog, group, direction, traffic).rules;
}

/** Who the groups of one network interface let in, or let it reach. */
export function groupsAdmit(
  catalog: Catalog,
  groups: readonly SecurityGroup[],
  direction: Direction,
  traffic: Traffic,
): Admission {
  return unite(
    groups.map((group) =>
      catalog.once(`${direction} admission`, `${group.key} ${trafficKey(traffic)}`, () =>
        unite([
          ...rulesFor(catalog, group, direction, traffic).map((rule) => admissionOf(rule, traffic)),
          catalog.once(`${direction} unwritten`, group.key, () => unwritten(catalog, group, direction)),
          straysOf(catalog, group, direction, traffic).admission,
        ]),
      ),
    ),
  );
}

export function groupsLabel(groups: readonly SecurityGroup[]): string {
  return `security group${groups.length > 1 ? 's' : ''} ${listSome(groups.map(({ name }) => name))}`;
}

export function groupsStep(
  catalog: Catalog,
  groups: readonly SecurityGroup[],
  direction: Direction,
  traffic: Traffic,
): Step {
  const admission = groupsAdmit(catalog, groups, direction, traffic);
  const [rule, verb] = direction === 'ingress' ? ['inbound', 'admits'] : ['outbound', 'lets traffic out to'];
  return {
    admission,
    describe(passed, who) {
      const sources = listSome(sourceNames(admission));
      const clause = `${rule} rule of ${groupsLabel(groups)} ${verb} ${who} on ${trafficLabel(traffic)}`;
      return passed ? `an ${clause}` : `no ${clause}${sources && ` (only ${sources})`}`;
    },
  };
}

/** The groups' own resources, for acknowledgements. */
export function groupResources(groups: readonly SecurityGroup[]): Resource[] {
  return groups.flatMap(({ resource }) => resource ?? []);
}

/** The range that a rule names, as written. */
export function rangeOf({ fields }: GroupRule): Maybe {
  return at(fields, 'CidrIp') ?? at(fields, 'CidrIpv6');
}

/** Equal for two rules of one group and direction that EC2 takes for the same. */
export function ruleIdentity(rule: GroupRule): string {
  const range = rangeOf(rule);
  const ports = protocolOf(rule) === 'all' ? '' : identityOf([rule.from ?? null, rule.to ?? null]);
  return [
    protocolOf(rule) ?? identityOf(rule.protocol),
    ports,
    cidrOf(range) ?? keyOf(range ?? rule.group ?? rule.prefixList),
  ].join(' ');
}

/** Every group that the input gives a rule, with the resource that a finding about the whole group belongs to. */
export function groupsWithRules(catalog: Catalog): readonly { group: SecurityGroup; subject: Resource }[] {
  return catalog.once('groups with rules', '', () => {
    const owned = allRules(catalog).flatMap(({ holder }) => {
      const owner = holder.type === TYPE.securityGroup ? new Reference(holder) : holder.properties.GroupId;
      return isAbsent(owner) ? [] : [{ owner, holder }];
    });
    return Array.from(groupBy(owned, ({ owner }) => keyOf(owner)).values(), ([{ owner, holder }]) => {
      const group = securityGroupOf(owner);
      return { group, subject: group.maker ?? holder };
    });
  });
}
