import { Balancer, borrowingDoubt, Listener, Scheme, schemeIn, tlsOf, unlessBorrowed } from './balancer';
import { Context } from './cluster';
import { entriesIn, Field, hasEntries, labelOf } from './field';
import { admittedByGroups, admittedByManagedGroup, either, Filter, outranked, replacedByGroups } from './filter';
import { backendsOf, ingressAnnotation, Member, readMember } from './ingress-member';
import { clusterKeyOf } from './objects';
import { ipv6Opening } from './side-doors';
import { GO_TRUE } from '../../../core/controllers';
import { IngressAnnotation } from '../../../core/controllers/alb';
import { Admission, unite } from '../aws/admission';
import { groupBy } from '../aws/catalog';
import { tcp } from '../aws/traffic';
import { identityOf, isOpaque, nameOf, textOf, whyUnknown } from '../values';

/** A setting of one Ingress that another of its group contradicts. */
export interface Conflict {
  readonly own: Field;
  readonly other: Field;
  readonly otherMember: Member;
  /** Set if the two differ in the protocol of this port. */
  readonly port?: number;
}

export interface Ingress extends Member {
  readonly balancer: Balancer;
  readonly conflicts: readonly Conflict[];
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

/** The Ingresses that share a load balancer. What one of them sets holds for all. */
class Group {
  readonly ipv6Opening: Admission;
  /** The first member that sets each setting. */
  private readonly setters = new Map<string, Member>();

  constructor(readonly members: readonly Member[]) {
    this.ipv6Opening = unite(
      members.map(({ manifest, setting }) =>
        ipv6Opening(setting('load-balancer-attributes'), ingressAnnotation(manifest, 'load-balancer-attributes')),
      ),
    );
    for (const member of members) {
      const keys = settingsOf(member).map(([name, port]) => `${name} ${port}`);
      for (const key of [...keys, ...[...(member.ports?.keys() ?? [])].map((port) => `listen-ports ${port}`)]) {
        if (!this.setters.has(key)) this.setters.set(key, member);
      }
    }
  }

  /** The member's own setting, else the one that it inherits. */
  setting(member: Member, name: IngressAnnotation, port?: number): Field {
    const own = member.setting(name);
    return hasEntries(own) ? own : (this.setters.get(`${name} ${port}`)?.setting(name) ?? own);
  }

  conflictsOf(member: Member): Conflict[] {
    if (this.members.length === 1) return [];
    const conflictIn = (name: IngressAnnotation, port: number | undefined) => {
      const otherMember = this.setters.get(`${name} ${port}`)!;
      return { own: member.setting(name), other: otherMember.setting(name), otherMember };
    };
    const contents = (field: Field) => [...new Set(entriesIn(field).map(identityOf))].sort().join();
    const values = settingsOf(member)
      .map(([name, port]) => conflictIn(name, port))
      .filter(({ own, other }) => ![own, other].flatMap(entriesIn).some(isOpaque) && contents(own) !== contents(other));
    const protocols = [...(member.ports?.keys() ?? [])]
      .map((port) => ({ ...conflictIn('listen-ports', port), port }))
      .filter(({ otherMember, port }) => otherMember.ports?.get(port) !== member.ports?.get(port));
    return [...values, ...protocols];
  }
}

function settingsOf(member: Member): [IngressAnnotation, number?][] {
  const isStated = (name: IngressAnnotation) => hasEntries(member.setting(name));
  const byPort = SHARED_BY_PORT.filter(isStated).flatMap((name) =>
    [...(member.ports ?? [])]
      .filter(([, protocol]) => name !== 'ssl-policy' || protocol === 'HTTPS')
      .map(([port]): [IngressAnnotation, number] => [name, port]),
  );
  return [...SHARED.filter(isStated).map((name): [IngressAnnotation] => [name]), ...byPort];
}

function groupKeyOf({ manifest, ingressClass: { controller }, setting }: Member): string {
  const name = setting('group.name');
  const isRead = hasEntries(name) && (controller !== 'auto-mode' || name.manifest !== manifest);
  return isRead ? [clusterKeyOf(manifest), controller, identityOf(name.value)].join() : manifest.id;
}

export function readIngresses(context: Context): Ingress[] {
  const members = context.objects.ofKind('Ingress').flatMap((manifest) => readMember(context, manifest) ?? []);
  return [...groupBy(members, groupKeyOf).values()]
    .map((each) => new Group(each))
    .flatMap((group) =>
      group.members.map((member) => ({
        ...member,
        balancer: balancerOf(context, group, member),
        conflicts: group.conflictsOf(member),
      })),
    );
}

/** Parameters that make it public, or agree with its own annotation, leave no room for a worse outcome. */
function schemeDoubtOf({ manifest }: Member, { field, value }: Scheme): string | undefined {
  const isHarmless =
    field.manifest.kind !== 'Ingress' &&
    (value !== 'internal' || ingressAnnotation(manifest, 'scheme').value === value);
  return isHarmless ? undefined : borrowingDoubt(manifest, field);
}

function balancerOf(context: Context, group: Group, member: Member): Balancer {
  const { manifest, setup, ingressClass } = member;
  const { controller, doubt, caveat } = ingressClass;
  const stated = schemeIn(group.setting(member, 'scheme'), manifest, controller, setup);
  const schemeDoubt = schemeDoubtOf(member, stated);
  const own = schemeDoubt ? { ...stated, value: undefined, cause: schemeDoubt } : stated;
  // A Network Load Balancer in front has a scheme of its own, and the same security groups unless it is given others.
  const hasFront = GO_TRUE.includes(textOf(group.setting(member, 'enable-frontend-nlb').value, 'false') ?? 'true');
  const front = hasFront
    ? schemeIn(group.setting(member, 'frontend-nlb-scheme'), manifest, controller, setup)
    : undefined;
  const frontGroups = hasFront ? group.setting(member, 'frontend-nlb-security-groups') : undefined;

  const listeners = [...(member.ports ?? [[undefined, undefined]])].map(([port, protocol]): Listener => {
    let filter = unlessBorrowed(manifest, filterOf(context, group, member, port));
    if (hasEntries(frontGroups)) {
      const inFront = admittedByGroups(context.catalog, frontGroups, tcp(port));
      filter = {
        ...filter,
        admission: either(
          filter.admission,
          inFront,
          `a Network Load Balancer with ${labelOf(frontGroups, manifest)} stands in front`,
        ),
      };
    }
    if (protocol !== 'HTTPS') return { port, protocol, filter };
    const policy = group.setting(member, 'ssl-policy', port);
    const tls = tlsOf(policy, labelOf(policy, manifest), 'application', controller, setup);
    const unknown = doubt ?? (policy.manifest.kind === 'Ingress' ? borrowingDoubt(manifest, policy) : undefined);
    return { port, protocol, filter, policy, tls: unknown ? { stated: tls.stated, unknown } : tls };
  });
  const listed = member.setting('listen-ports');
  return {
    manifest,
    controller,
    doubt,
    listeners,
    caveat: member.ports
      ? caveat
      : isOpaque(listed.value)
        ? whyUnknown(listed.value)
        : `${labelOf(listed)} cannot be read`,
    ipv6Opening: group.ipv6Opening,
    group: member.setting('group.name').value,
    kind: 'ingress',
    type: 'application',
    className: ingressClass.name,
    scheme: front && front.value !== 'internal' && own.value !== 'internet-facing' ? front : own,
    targets: [...new Set(backendsOf(manifest).map(({ value }) => `Service ${nameOf(value)}`))],
    related: [ingressClass.manifest, ingressClass.parameters].flatMap((each) => each ?? []),
  };
}

function filterOf({ catalog }: Context, group: Group, member: Member, port: number | undefined): Filter {
  const { manifest } = member;
  const [ranges, prefixLists] = [
    group.setting(member, 'inbound-cidrs', port),
    group.setting(member, 'security-group-prefix-lists', port),
  ];
  const [groups, addressType] = [group.setting(member, 'security-groups'), group.setting(member, 'ip-address-type')];
  if (hasEntries(groups)) {
    const ignored = replacedByGroups(
      groups,
      manifest,
      member.setting('inbound-cidrs'),
      member.setting('security-group-prefix-lists'),
    );
    return { ranges, groups, addressType, ignored, admission: admittedByGroups(catalog, groups, tcp(port)) };
  }
  const ignored = [
    ...outranked(ingressAnnotation(manifest, 'inbound-cidrs'), ranges, manifest),
    ...outranked(ingressAnnotation(manifest, 'security-group-prefix-lists'), prefixLists, manifest),
  ];
  // A whole class or group may share one long list.
  const key = [ranges, prefixLists].map((field) => (hasEntries(field) ? field.manifest.id : '')).join('\n');
  const admission = catalog.once('ingress sources', key, () => admittedByManagedGroup(catalog, ranges, prefixLists));
  return { ranges, prefixLists, addressType, ignored, admission };
}
