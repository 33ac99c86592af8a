import { Reference, Resource, Unknown } from '../../read/inputs';
import { at, identityOf, itemsOf, Maybe, nameOf } from '../values';

/** Attributes that name the resource itself, as `Ref` does. */
const OWN_NAMES = new Set([
  'Arn', 'Id', 'AllocationId', 'GroupId', 'InstanceId', 'LaunchTemplateId', 'ListenerArn', 'LoadBalancerArn', 'PrefixListId', 'PublicIp',
  'RouteTableId', 'SubnetId', 'TargetGroupArn', 'VpcId',
]);

function plain(value: Maybe): Maybe {
  return value instanceof Reference && OWN_NAMES.has(value.attribute ?? '') ? new Reference(value.resource) : value;
}

/** Equal for all ways to name one resource, whether or not it is in the input. */
export function keyOf(value: Maybe): string {
  return identityOf(plain(value));
}

/** What a message calls the resource that a value names. */
export function labelOf(value: Maybe): string {
  return nameOf(plain(value));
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

  constructor(resources: readonly Resource[]) {
    this.byType = groupBy(resources, ({ type }) => type);
  }

  ofType(...types: string[]): readonly Resource[] {
    return types.length === 1 ? this.byType.get(types[0]) ?? [] : types.flatMap((type) => this.ofType(type));
  }

  /** The resources of a type whose property, or an item of it, names `target`. */
  linksTo(target: Maybe, type: string, ...path: string[]): readonly Link[] {
    const index = this.once('links', `${type} ${path}`, () => groupBy(
      this.ofType(type).flatMap((resource) => itemsOf(at(resource.properties, ...path), resource.condition?.reason)
        .map(({ value, doubt }) => ({ key: keyOf(value), resource, doubt }))),
      ({ key }) => key,
    ));
    return index.get(keyOf(target)) ?? [];
  }

  /** A resource of another stack that may name `target`, since its property is a parameter or an import. */
  strayLinkTo(target: Resource, type: string, property: string): Resource | undefined {
    const strays = this.once('stray links', `${type} ${property}`, () => [...groupBy(
      this.ofType(type).filter(({ properties }) => itemsOf(properties[property]).some(({ value }) => value instanceof Unknown)),
      ({ stack }) => stack,
    ).values()].slice(0, 2));
    return strays.find(([{ stack }]) => stack !== target.stack)?.[0];
  }

  /** Computes a value the first time that its kind and key are asked for. */
  once<T>(kind: string, key: string, compute: () => T): T {
    let known = this.memory.get(kind);
    if (!known) this.memory.set(kind, known = new Map());
    if (!known.has(key)) known.set(key, compute());
    return known.get(key) as T;
  }
}
