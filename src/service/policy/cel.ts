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
