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

/** The rules that the prefix list of CloudFront's origin-facing servers counts as, and its IDs in the older Regions. */
export const CLOUDFRONT_PREFIX_LIST = {
  weight: 55,
  ids: [
    'pl-58a04531',
    'pl-22a6434b',
    'pl-9aa247f3',
    'pl-31a34658',
    'pl-b8a742d1',
    'pl-38a64351',
    'pl-a3a144ca',
    'pl-fab65393',
    'pl-4fa04526',
    'pl-93a247fa',
    'pl-75b1541c',
    'pl-5da64334',
    'pl-3b927c52',
    'pl-b6a144df',
    'pl-4ea04527',
    'pl-82a045eb',
  ],
};

/** The bounds of a whole number, both included. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
}

export const PORTS: Bounds = { min: 1, max: 65535 };

export function isWithin(value: number, { min, max }: Bounds): boolean {
  return Number.isInteger(value) && min <= value && value <= max;
}
