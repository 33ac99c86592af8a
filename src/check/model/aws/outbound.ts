import { Admission } from './admission';
import { Catalog, keyOf } from './catalog';
import { hasPublicAddress, Host } from './hosts';
import { wayOut } from './routes';
import { Subnet } from './subnets';
import { isWholeInternet, tooWideFamily } from '../../../core/addresses';
import { Reference, Resource } from '../../read/inputs';

/** Whether a host in this subnet surely cannot reach the internet. */
export function isCutOff(catalog: Catalog, host: Host, subnet: Subnet): boolean {
  const { kind } = wayOut(catalog, subnet);
  return kind === 'none' || (kind === 'internet-gateway' && hasPublicAddress(host, subnet) === false);
}

/** Why a host is not, or may not be, let in. */
export interface Obstacle {
  readonly clause: string;
  readonly sure: boolean;
}

/**
 * What keeps a host in one subnet from a public endpoint, which sees the address that the host leaves the VPC with.
 *
 * @param admitted who the endpoint admits from the internet
 */
export function outboundObstacle(
  catalog: Catalog,
  host: Host,
  subnet: Subnet,
  endpoint: Resource,
  admitted: Admission,
): Obstacle | undefined {
  if (isCutOff(catalog, host, subnet)) {
    return { clause: `subnet ${subnet.name} gives no way to the internet`, sure: true };
  }
  if (isWholeInternet(admitted.sure) || !admitted.sure.contains(admitted.possible)) return undefined;

  const way = wayOut(catalog, subnet);
  const namesElasticIps = admitted.named.some(({ kind }) => kind === 'elastic-ip');
  if (way.kind === 'internet-gateway') {
    const clause = `a host in subnet ${subnet.name} gets a new public address at each launch, which no allowlist can name`;
    return host.hasElasticIp && namesElasticIps
      ? undefined
      : { clause, sure: !host.hasElasticIp && !tooWideFamily(admitted.sure) };
  }
  if (way.kind !== 'nat' || !way.address) {
    return namesElasticIps
      ? undefined
      : { clause: `the public address of subnet ${subnet.name} is not in the input`, sure: false };
  }

  const { address } = way;
  if (admitted.named.some(({ key }) => key === keyOf(new Reference(address)))) return undefined;
  // An address that exists before the endpoint's stack does can have been written out.
  const isChosen = Boolean(
    address.properties.Address ?? address.properties.PublicIpv4Pool ?? address.properties.IpamPoolId,
  );
  const mayBeListed =
    isChosen ||
    tooWideFamily(admitted.sure) !== undefined ||
    (address.stack !== endpoint.stack &&
      admitted.sure.toCidrs().some(({ family, prefixLength }) => family === 4 && prefixLength >= 31));
  return {
    clause: `subnet ${subnet.name} leaves through the NAT address ${address.id}, which the allowlist does not name`,
    sure: !mayBeListed,
  };
}

/** The gravest obstacle in any of a host's subnets. */
export function worstObstacle(
  catalog: Catalog,
  host: Host,
  endpoint: Resource,
  admitted: Admission,
): Obstacle | undefined {
  const obstacles = host.subnets.map((subnet) => outboundObstacle(catalog, host, subnet, endpoint, admitted));
  return obstacles.find((obstacle) => obstacle?.sure) ?? obstacles.find(Boolean);
}
