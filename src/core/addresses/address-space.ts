import { AddressSet } from './address-set';
import { ADDRESS_BITS, FAMILIES, Family } from './cidr';

/** RFC 1918, carrier-grade NAT and unique local addresses. */
export const PRIVATE_SPACE = AddressSet.parse(
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  'fc00::/7',
);

/** Set aside for examples. A security group takes these; EKS does not. */
export const DOCUMENTATION_SPACE = AddressSet.parse(
  '192.0.2.0/24',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '2001:db8::/32',
  '3fff::/20',
);

/** Loopback, link-local, multicast and the like. */
const SPECIAL_IPV4 = AddressSet.parse(
  '0.0.0.0/8',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '192.0.0.0/24',
  '192.88.99.0/24',
  '198.18.0.0/15',
  '224.0.0.0/3',
);

/** Every address that a client on the internet can have. */
export const PUBLIC_SPACE = AddressSet.parse('0.0.0.0/0', '2000::/3').subtract(
  AddressSet.union([PRIVATE_SPACE, DOCUMENTATION_SPACE, SPECIAL_IPV4]),
);

const PUBLIC_BY_FAMILY = FAMILIES.map((family) => PUBLIC_SPACE.only(family));

/** The most public addresses that an allowlist may admit without a reason, as a prefix length. */
export const WIDEST_PREFIX = { 4: 8, 6: 24 } as const;

/** Whether the set admits everyone on the internet, over IPv4 or over IPv6. */
export function isWholeInternet(addresses: AddressSet): boolean {
  return PUBLIC_BY_FAMILY.some((space) => addresses.contains(space));
}

/** The family in which the set's public addresses add up to more than `WIDEST_PREFIX`, if any. */
export function tooWideFamily(addresses: AddressSet): Family | undefined {
  const admitted = addresses.intersect(PUBLIC_SPACE);
  const mostAddresses = (family: Family) => 2n ** BigInt(ADDRESS_BITS[family] - WIDEST_PREFIX[family]);
  return FAMILIES.find((family) => admitted.size(family) > mostAddresses(family));
}
