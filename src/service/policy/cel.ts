import { ATTRIBUTES } from '../../core/controllers';

/** What the policy says of one kind of object. */
export interface Guard {
  /** Ends the names of its policy and binding. */
  readonly suffix: string;
  readonly apiGroups: readonly string[];
  readonly resource: string;
  /** CEL expressions by name. Each may use those before it. */
  readonly variables: Readonly<Record<string, string>>;
  /** True when an update leaves alone all that decides exposure. */
  readonly unchanged: string;
  readonly demands: readonly Demand[];
}

export interface Demand {
  readonly expression: string;
  /** What to change. */
  readonly message: string;
}

/** The policy's props, checked. */
export interface Terms {
  readonly exemptNamespaces: readonly string[];
  /** Empty where nothing public is allowed. */
  readonly publicRanges: readonly string[];
  readonly albIngressClasses: readonly string[];
  readonly internalIngressClasses: readonly string[];
}

/** A string or a list of strings as a CEL literal. */
export function literal(value: string | readonly string[]): string {
  return JSON.stringify(value);
}

export const ANNOTATION_VARIABLES = {
  now: 'object.metadata.?annotations.orValue({})',
  before: 'oldObject.metadata.?annotations.orValue({})',
};

/** The value of an annotation; empty if it is absent. */
export function annotation(key: string, when: keyof typeof ANNOTATION_VARIABLES = 'now'): string {
  return `variables.${when}[?${literal(key)}].orValue("")`;
}

const IPV6_MESSAGE = `The attribute ${ATTRIBUTES.denyInternetGateway}, unless true, makes even an internal load balancer public over IPv6. Remove it.`;

/** For an annotation that holds load balancer attributes as `key=value` text. */
export function keepsIpv6Closed(key: string): Demand {
  const attribute = ATTRIBUTES.denyInternetGateway;
  return {
    expression: `!${annotation(key)}.replace(${literal(`${attribute}=true`)}, "").contains(${literal(attribute)})`,
    message: IPV6_MESSAGE,
  };
}

/** The same for an object that lists them in `spec.loadBalancerAttributes`. */
export const LIST_KEEPS_IPV6_CLOSED: Demand = {
  expression: `object.?spec.?loadBalancerAttributes.orValue([]).all(each, each.key != ${literal(ATTRIBUTES.denyInternetGateway)} || each.value == "true")`,
  message: IPV6_MESSAGE,
};

export function lacksAnnotations(keys: readonly string[]): string {
  return `!${literal(keys)}.exists(key, key in variables.now)`;
}

export function sameAnnotations(keys: readonly string[]): string {
  return `${literal(keys)}.all(key, variables.now[?key] == variables.before[?key])`;
}

export function sameFields(...fields: string[]): string {
  return fields.map((field) => `object.?spec.?${field} == oldObject.?spec.?${field}`).join(' && ');
}

/** The variable that `allAllowed` needs. */
export function allowlistVariable({ publicRanges }: Terms): Record<string, string> {
  return publicRanges.length > 0 ? { allowed: `${literal(publicRanges)}.map(text, cidr(text))` } : {};
}

/** Whether a list of ranges is not empty, which would mean everyone, and lies within the allowlist. */
export function allAllowed(list: string): string {
  return `size(${list}) > 0 && ${list}.all(text, isCIDR(text.trim()) && variables.allowed.exists(block, block.containsCIDR(text.trim())))`;
}
