import { Inputs, Reference, Resource, Subject, Unknown } from '../../read/inputs';
import { at, identityOf, itemsOf, Maybe, nameOf } from '../values';

/** Attributes that name the resource itself, as `Ref` does. */
const OWN_NAMES = new Set([
  'Arn',
  'Id',
  'AllocationId',
  'GroupId',
  'InstanceId',
  'LaunchTemplateId',
  'ListenerArn',
  'LoadBalancerArn',
  'PrefixListId',
  'PublicIp',
  'RouteTableId',
  'SubnetId',
  'TargetGroupArn',
  'VpcId',
]);

function resourceNamedBy(value: Maybe): Resource | undefined {
  return value instanceof Reference && (value.attribute === undefined || OWN_NAMES.has(value.attribute))
    ? value.resource
    : undefined;
}

/** Keys are looked up often, and a text that is built anew must be hashed anew. */
const resourceKeys = new WeakMap<Resource, string>();

/** Equal for all ways to name one resource, whether or not it is in the input. */
export function keyOf(value: Maybe): string {
  const resource = resourceNamedBy(value);
  if (!resource) return identityOf(value);
  let key = resourceKeys.get(resource);
  if (key === undefined) resourceKeys.set(resource, (key = identityOf(new Reference(resource))));
  return key;
}

/** What a message calls the resource that a value names. */
export function labelOf(value: Maybe): string {
  return resourceNamedBy(value)?.id ?? nameOf(value);
}

/** A resource that names another, and why it may not. */
export interface Link {
  readonly resource: Resource;
  readonly doubt?: string;
}

export function groupBy<T>(items: Iterable<T>, keyFor: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyFor(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The resources of the input, indexed so that no look-up scans them. */
export class Catalog {
  private readonly byType: Map<string, Resource[]>;
  private readonly memory = new Map<string, Map<string, unknown>>();
  private readonly unreadUsers: Map<Resource, Subject>;

  constructor({ resources, unread }: Pick<Inputs, 'resources' | 'unread'>) {
    this.unreadUsers = new Map(
      unread.flatMap(({ subject, uses = [] }) => uses.map((resource) => [resource, subject] as const)),
    );
    this.byType = groupBy(resources, ({ type }) => type);
  }

  ofType(...types: string[]): readonly Resource[] {
    return types.length === 1 ? (this.byType.get(types[0]) ?? []) : types.flatMap((type) => this.ofType(type));
  }

  /** The resources of a type whose property, or an item of it, names `target`. */
  linksTo(target: Maybe, type: string, ...path: string[]): readonly Link[] {
    if (!this.byType.has(type)) return [];
    const index = this.once(type, path.join(), () =>
      groupBy(
        this.ofType(type).flatMap((resource) =>
          itemsOf(at(resource.properties, ...path), resource.condition?.reason).map(({ value, doubt }) => ({
            key: keyOf(value),
            resource,
            doubt,
          })),
        ),
        ({ key }) => key,
      ),
    );
    return index.get(keyOf(target)) ?? [];
  }

  /** A part of the input that is given the resource and cannot be read, so that it may attach anything to it. */
  unreadUserOf(resource: Resource): Subject | undefined {
    return this.unreadUsers.get(resource);
  }

  /** That, or a resource of another stack that may name `target`, since its property is a parameter or an import. */
  strayLinkTo(target: Resource, type: string, property: string): Subject | undefined {
    const strays = this.once('stray links', `${type} ${property}`, () =>
      [
        ...groupBy(
          this.ofType(type).filter(({ properties }) =>
            itemsOf(properties[property]).some(({ value }) => value instanceof Unknown),
          ),
          ({ stack }) => stack,
        ).values(),
      ].slice(0, 2),
    );
    return strays.find(([{ stack }]) => stack !== target.stack)?.[0] ?? this.unreadUserOf(target);
  }

  /** Computes a value the first time that its kind and key are asked for. */
  once<T>(kind: string, key: string, compute: () => T): T {
    let known = this.memory.get(kind);
    if (!known) this.memory.set(kind, (known = new Map()));
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, (value = compute()));
    return value as T;
  }
}
