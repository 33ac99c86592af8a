import { Cidr, Family, readCidr } from '../addresses';
import { isWithin, PORTS } from '../limits';

const LABEL = /^[a-z\d]([a-z\d-]*[a-z\d])?$/;

/** A DNS-1123 label, as Kubernetes defines it. */
export function isLabel(text: string): boolean {
  return text.length <= 63 && LABEL.test(text);
}

/** A DNS-1123 subdomain, as Kubernetes defines it. */
export function isSubdomain(text: string): boolean {
  return text.length <= 253 && text.split('.').every((label) => LABEL.test(label));
}

/** A host name in lower case. One that ends in a number is a mistyped address. */
export function isHostName(text: string): boolean {
  return isSubdomain(text) && text.split('.').every(isLabel) && !/(^|\.)(\d+|0x[\da-f]+)$/.test(text);
}

/** The family of a single IP address; none for any other text. */
export function addressFamily(text: string): Family | undefined {
  const address = text.includes('/') ? undefined : readCidr(text);
  return address instanceof Cidr ? address.family : undefined;
}

export interface HostAndPort {
  /** Without brackets. */
  readonly host: string;
  /** Unset for a name. */
  readonly family?: Family;
  readonly port?: number;
}

/** Reads `host`, `host:port`, an IPv6 address or `[address]:port`. */
export function readHostAndPort(text: string): HostAndPort | undefined {
  if (addressFamily(text) === 6) return { host: text, family: 6 };
  const match = /^(?:\[([^\]]+)\]|([^:]+))(?::([1-9]\d{0,4}))?$/.exec(text);
  if (!match) return undefined;
  const [, bracketed, plain, portText] = match;
  const host = bracketed ?? plain;
  const family = addressFamily(host);
  const port = portText === undefined ? undefined : Number(portText);
  const isHost = bracketed ? family === 6 : family === 4 || isHostName(host);
  return isHost && isWithin(port ?? PORTS.min, PORTS) ? { host, family, port } : undefined;
}

export function isLoopback(host: string): boolean {
  const address = readCidr(host);
  if (!(address instanceof Cidr)) return host === 'localhost';
  return address.family === 4 ? address.first >> 24n === 127n : address.first === 1n;
}

/** An absolute path with no empty, `.` or `..` part, and no control character. */
export function isCleanPath(text: string): boolean {
  if (!text.startsWith('/') || /\p{Cc}/u.test(text)) return false;
  const parts = text.slice(1).split('/');
  return parts.every((part) => !['', '.', '..'].includes(part));
}
