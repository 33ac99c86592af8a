import { Bounds, PORTS } from '../../../core/limits';
import { identityOf, isAbsent, Maybe, nameOf, numberOf, textOf } from '../values';

export const HTTPS_PORT = 443;
export const KUBELET_PORT = 10250;

export type Transport = 'tcp' | 'udp';

export interface Traffic {
  readonly transport: Transport;
  readonly port: Maybe;
}

export function tcp(port: Maybe): Traffic {
  return { transport: 'tcp', port };
}

export function trafficKey({ transport, port }: Traffic): string {
  return `${transport} ${identityOf(port)}`;
}

export function trafficLabel({ transport, port }: Traffic): string {
  return `${transport.toUpperCase()} port ${nameOf(port)}`;
}

/** The protocol and ports of a security group rule or a network ACL entry, as written. */
export interface TrafficFilter {
  readonly protocol: Maybe;
  readonly from: Maybe;
  readonly to: Maybe;
}

const PROTOCOLS = new Map([
  ['6', 'tcp'],
  ['17', 'udp'],
  ['-1', 'all'],
]);

/** `tcp`, `udp`, `all` or another protocol's name or number. Undefined if unknown. */
export function protocolOf({ protocol }: TrafficFilter): string | undefined {
  const text = textOf(protocol)?.toLowerCase();
  return text === undefined ? undefined : (PROTOCOLS.get(text) ?? text);
}

/** Undefined if unknown. */
export function portsOf(filter: TrafficFilter): Bounds | undefined {
  if (protocolOf(filter) === 'all') return PORTS;
  const min = numberOf(filter.from);
  const max = numberOf(filter.to);
  if (min === -1 && max === -1) return PORTS;
  return min === undefined || max === undefined ? undefined : { min, max };
}

/** Whether the filter applies to the traffic. Undefined if unknown. */
export function covers(filter: TrafficFilter, { transport, port }: Traffic): boolean | undefined {
  const protocol = protocolOf(filter);
  if (protocol === 'all') return true;
  if (protocol !== undefined && protocol !== transport) return false;
  const inRange = holdsPort(filter, port);
  // An unknown protocol may be "all", which ignores ports.
  return protocol === undefined ? undefined : inRange;
}

function holdsPort(filter: TrafficFilter, port: Maybe): boolean | undefined {
  const ports = portsOf(filter);
  const number = numberOf(port);
  if (ports && number !== undefined) return ports.min <= number && number <= ports.max;
  if (ports && ports.min <= PORTS.min && ports.max >= PORTS.max) return true;
  return !isAbsent(port) && [filter.from, filter.to].every((end) => identityOf(end) === identityOf(port))
    ? true
    : undefined;
}

/** The value that keeps `covers` from an answer. */
export function unsettledPart(filter: TrafficFilter, { port }: Traffic): Maybe {
  if (protocolOf(filter) === undefined) return filter.protocol;
  return [filter.from, filter.to, port].find((value) => numberOf(value) === undefined);
}
