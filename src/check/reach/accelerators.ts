import { OPEN, Path, through, doubtHop } from './path';
import { exactly, INTERNET, IPV4, perhaps } from './peer-set';
import { isWholeInternet } from '../../core/addresses';
import { Accelerator, AcceleratorPorts, LoadBalancer } from '../model/load-balancer';
import { covers, Traffic } from '../model/traffic';

/** The accelerators that send this traffic to a load balancer. One that only may has a doubt. */
export function acceleratorsFor({ accelerators }: LoadBalancer, traffic: Traffic): Accelerator[] {
  return accelerators.flatMap((accelerator) => {
    const { subject, ports, doubt } = accelerator;
    const sends = ports && sendsTraffic(ports, traffic);
    if (sends === false) return [];
    if (sends || doubt) return accelerator;
    return { ...accelerator, doubt: { kind: 'accelerator-ports', accelerator: subject.id } };
  });
}

/** Undefined if unknown. */
function sendsTraffic({ listens, overrides }: AcceleratorPorts, traffic: Traffic): boolean | undefined {
  const isMoved = overrides.some(({ from }) => from.value !== undefined && from.value === traffic.port.value);
  const filters = [...overrides.map(({ to }) => to), ...(isMoved ? [] : listens)];
  const answers = filters.map((filter) => covers(filter, traffic));
  if (answers.includes(true)) return true;
  return answers.includes(undefined) ? undefined : false;
}

/**
 * From the internet through an accelerator. Network ACLs do not filter what it delivers.
 *
 * @param filters the security groups of the load balancer and its targets
 */
export function acceleratedPath(balancer: LoadBalancer, accelerator: Accelerator, filters: Path): Path {
  const { subject, hasIpv6, doubt } = accelerator;
  const clients = exactly(hasIpv6 ? INTERNET : INTERNET.intersect(IPV4));
  const entry: Path = { kind: 'accelerator', subject, passes: perhaps(clients, doubt) };
  if (seesClients(balancer, accelerator)) return { all: [entry, filters] };

  // The filters see the accelerator's own addresses, which the input does not hold, and so let by everyone or nobody.
  const admitsAll = isWholeInternet(through(filters).sure);
  return {
    all: [entry, admitsAll ? OPEN : doubtHop({ kind: 'accelerator-hides-clients', accelerator: subject.id })],
  };
}

/** An internal Application Load Balancer always sees the client's address, and a load balancer without a group never does. */
function seesClients(
  { type, internetFacing, securityGroups, builtFor }: LoadBalancer,
  { preservesClients }: Accelerator,
): boolean {
  // What a controller asks of the accelerator is not read.
  if (builtFor) return false;
  if (type === 'application' && internetFacing.value === false) return true;
  return securityGroups.length > 0 && preservesClients === true;
}
