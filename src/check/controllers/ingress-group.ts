import { entriesIn, hasEntries, ingressAnnotation } from './entries';
import { clusterKeyOf, comesWith } from './placement';
import { IngressAnnotation } from '../../core/controllers/alb';
import { cached, groupBy, unique, without } from '../collections';
import { Member } from './ingress-member';
import { identityOf, isUnresolved } from '../model/data';
import { Ingress, isAnnotation, Text } from '../model/kubernetes';
import { Field, isSet } from '../model/value';

/** A setting of one Ingress that another of its group contradicts. */
export interface Conflict {
  readonly own: Field;
  readonly other: Field;
  readonly otherMember: Member;
  /** Whether the two are surely in one cluster. */
  readonly isSure: boolean;
  /** Set if the two differ in the protocol of this port. */
  readonly port?: number;
}

/** The settings of which a group has one, and those of which it has one for each port. */
const SHARED: readonly IngressAnnotation[] = [
  'scheme',
  'security-groups',
  'ip-address-type',
  'enable-frontend-nlb',
  'frontend-nlb-scheme',
  'frontend-nlb-security-groups',
];
const SHARED_BY_PORT: readonly IngressAnnotation[] = ['inbound-cidrs', 'security-group-prefix-lists', 'ssl-policy'];

interface Slot {
  readonly name: IngressAnnotation;
  readonly port?: number;
}

/** The Ingresses that share a load balancer. What one of them sets holds for all. */
export class IngressGroup {
  /** The load balancer attributes of all members. */
  readonly attributes: readonly Text[];
  /** Where any member, or its class, has all HTTP listeners redirect to HTTPS. */
  readonly redirect?: Text;
  /** Protocols by port, of all members. Absent if those of one cannot be read. */
  readonly ports?: ReadonlyMap<number, string>;
  /** The first member that sets each slot. */
  private readonly setters = new Map<string, Member>();

  /** @param variants those members of which only some are applied, and it is not known which */
  constructor(
    readonly members: readonly Member[],
    private readonly variants: ReadonlySet<Ingress> = new Set(),
  ) {
    const name = 'load-balancer-attributes';
    this.attributes = unique(
      members.flatMap(({ object, setting }) => [setting(name), ingressAnnotation(object, name)]),
    ).filter(isSet);
    this.redirect = members.map(({ setting }) => setting('ssl-redirect')).find(hasEntries);
    if (members.every(({ ports }) => ports)) this.ports = new Map(members.flatMap(({ ports }) => [...ports!]));
    for (const member of members) {
      for (const slot of [...settingSlotsOf(member), ...portSlotsOf(member)]) {
        cached(this.setters, slotKey(slot), () => member);
      }
    }
  }

  /** The member's own setting, else the one that it inherits. */
  setting(member: Member, name: IngressAnnotation, port?: number): Text {
    const own = member.setting(name);
    return hasEntries(own) ? own : (this.setters.get(slotKey({ name, port }))?.setting(name) ?? own);
  }

  /** Whether a cluster that has the member surely has the other. */
  surelyHolds({ object }: Member, other: Ingress): boolean {
    return comesWith(object, other) && !this.variants.has(other);
  }

  conflictsOf(member: Member): Conflict[] {
    if (this.members.length === 1) return [];
    const against = (slot: Slot): Conflict => {
      const otherMember = this.setters.get(slotKey(slot))!;
      return {
        own: member.setting(slot.name),
        other: otherMember.setting(slot.name),
        otherMember,
        isSure: this.surelyHolds(member, otherMember.object),
      };
    };
    const values = settingSlotsOf(member).map(against);
    const protocols = portSlotsOf(member).map((slot) => ({ ...against(slot), port: slot.port }));
    return [
      ...values.filter(({ own, other }) => surelyDiffer(own, other)),
      ...protocols.filter(({ otherMember, port }) => otherMember.ports?.get(port) !== member.ports?.get(port)),
    ];
  }
}

function slotKey({ name, port }: Slot): string {
  return `${name} ${port}`;
}

function settingSlotsOf({ setting, ports }: Member): Slot[] {
  const isStated = (name: IngressAnnotation) => hasEntries(setting(name));
  const byPort = SHARED_BY_PORT.filter(isStated).flatMap((name) => {
    const concerned = [...(ports ?? [])].filter(([, protocol]) => name !== 'ssl-policy' || protocol === 'HTTPS');
    return concerned.map(([port]) => ({ name, port }));
  });
  return [...SHARED.filter(isStated).map((name) => ({ name })), ...byPort];
}

function portSlotsOf({ ports }: Member): Required<Slot>[] {
  return Array.from(ports?.keys() ?? [], (port) => ({ name: 'listen-ports', port }));
}

function surelyDiffer(a: Field, b: Field): boolean {
  if (a === b || [a, b].flatMap(entriesIn).some(isUnresolved)) return false;
  const contents = (field: Field) => unique(entriesIn(field).map(identityOf)).sort().join();
  return contents(a) !== contents(b);
}

/** The group of each member. */
export function groupsOf(members: readonly Member[]): Map<Member, IngressGroup> {
  const groups = [...groupBy(members, groupKeyOf).values()];
  return new Map(groups.flatMap(splitByVariant));
}

function groupKeyOf({ object, ingressClass: { controller }, setting }: Member): unknown {
  const name = setting('group.name');
  // Auto Mode takes a group only from the class's parameters.
  const isRead = hasEntries(name) && !(controller === 'auto-mode' && isAnnotation(name));
  return isRead ? [clusterKeyOf(object), controller, identityOf(name.written)].join() : object;
}

/** Files that define the same Ingress cannot be for one cluster. Each is a variant, which sees only itself and the other files. */
function splitByVariant(members: readonly Member[]): [Member, IngressGroup][] {
  const fileOf = ({ object }: Member) => object.file;
  const namesakes = [...groupBy(members, ({ object }) => object.subject.address).values()];
  const variantFiles = new Set(
    namesakes
      .map((same) => unique(same.map(fileOf)))
      .filter((files) => files.length > 1)
      .flat(),
  );
  const shared = members.filter((member) => !variantFiles.has(fileOf(member)));
  const variants = without(members, shared);

  const seenBy = (some: readonly Member[], group: IngressGroup) =>
    some.map((member): [Member, IngressGroup] => [member, group]);
  return [
    ...seenBy(shared, new IngressGroup([...shared, ...variants], new Set(variants.map(({ object }) => object)))),
    ...[...groupBy(variants, fileOf).values()].flatMap((own) => seenBy(own, new IngressGroup([...shared, ...own]))),
  ];
}
