/** AWS's default quotas, shared by the constructs and the checker. */
export const QUOTAS = {
  /** Counted apart for inbound and outbound, and for IPv4 and IPv6. Adjustable. */
  rulesPerSecurityGroup: 60,
  /** Adjustable. */
  securityGroupsPerInterface: 5,
  /** The cap on rules per group times groups per interface, even when those two quotas are raised. */
  rulesPerInterface: 1000,
  entriesPerPrefixList: 1000,
  /** Not adjustable. */
  eksPublicAccessCidrs: 40,
} as const;

/** The bounds of a whole number, both included. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
}

export const PORTS: Bounds = { min: 1, max: 65535 };

export function isWithin(value: number, { min, max }: Bounds): boolean {
  return Number.isInteger(value) && min <= value && value <= max;
}
