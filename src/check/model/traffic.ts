import { identityOf, isAbsent, Written } from './data';
import type { Uncertainty } from './uncertainty';
import type { Origin, Outcome } from './value';
import { Bounds, PORTS } from '../../core/limits';

export const SSH_PORT = 22;
export const HTTPS_PORT = 443;
export const KUBELET_PORT = 10250;

export type Transport = 'tcp' | 'udp';

/** Two ports that are unknown are still the same if they are written alike. */
export type Port = Outcome<number> & { readonly written: Written };

export interface Traffic {
  readonly transport: Transport;
  readonly port: Port;
}

/** The traffic that a security group rule, a network ACL entry or an accelerator applies to. */
export interface TrafficFilter {
  /** `tcp`, `udp`, `all`, or another protocol's name or number. */
  readonly protocol: Outcome<string> & { readonly written: Written; readonly origin?: Origin };
  readonly fromPort: Port;
  readonly toPort: Port;
}

export function fixedPort(port: number): Port {
  return { value: port, written: port };
}

export function tcp(port: Port | number): Traffic {
  return { transport: 'tcp', port: typeof port === 'number' ? fixedPort(port) : port };
}

export function filterFor({ transport, port }: Traffic): TrafficFilter {
  return { protocol: { value: transport, written: transport }, fromPort: port, toPort: port };
}

/** How EC2 writes "every port", at both ends of a range. */
const ANY_PORT = -1;

export const ALL_TRAFFIC: TrafficFilter = {
  protocol: { value: 'all', written: undefined },
  fromPort: fixedPort(ANY_PORT),
  toPort: fixedPort(ANY_PORT),
};

export function portKey({ value, written }: Port): string {
  return value === undefined ? identityOf(written) : String(value);
}

export function trafficKey({ transport, port }: Traffic): string {
  return `${transport} ${portKey(port)}`;
}

export function filterKey({ protocol, fromPort, toPort }: TrafficFilter): string {
  if (protocol.value === 'all') return 'all';
  return `${protocol.value ?? identityOf(protocol.written)} ${portKey(fromPort)} ${portKey(toPort)}`;
}

/** Undefined if unknown. */
export function portsOf({ protocol, fromPort, toPort }: TrafficFilter): Bounds | undefined {
  const min = fromPort.value;
  const max = toPort.value;
  if (protocol.value === 'all' || (min === ANY_PORT && max === ANY_PORT)) return PORTS;
  return min === undefined || max === undefined ? undefined : { min, max };
}

/** Whether the filter applies to the traffic. Undefined if unknown. */
export function covers(filter: TrafficFilter, { transport, port }: Traffic): boolean | undefined {
  const protocol = filter.protocol.value;
  // An unknown protocol may be "all", which ignores ports.
  if (protocol === undefined) return undefined;
  return protocol === 'all' || (protocol === transport && holdsPort(filter, port));
}

function holdsPort(filter: TrafficFilter, port: Port): boolean | undefined {
  const ports = portsOf(filter);
  if (ports && port.value !== undefined) return ports.min <= port.value && port.value <= ports.max;
  if (ports && ports.min <= PORTS.min && ports.max >= PORTS.max) return true;
  const isThatPort = (end: Port) => portKey(end) === portKey(port);
  const isWrittenAlike = !isAbsent(port.written) && isThatPort(filter.fromPort) && isThatPort(filter.toPort);
  return isWrittenAlike ? true : undefined;
}

/** Why `covers` has no answer. Undefined if it has one. */
export function whyCoverageUnknown(filter: TrafficFilter, traffic: Traffic): Uncertainty | undefined {
  if (covers(filter, traffic) !== undefined) return undefined;
  return filter.protocol.unknown ?? filter.fromPort.unknown ?? filter.toPort.unknown ?? traffic.port.unknown;
}
