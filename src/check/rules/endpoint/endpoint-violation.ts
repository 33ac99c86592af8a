import { Endpoint } from '../../model/endpoint';
import { Violation } from '../rule';

/** "Port 443", to open a message. */
export function portOf({ kind, port }: Endpoint): string {
  return kind === 'eks' ? 'The API server' : port === undefined ? 'A listener' : `Port ${port}`;
}

/** A violation about an endpoint. It is at most a warning where the endpoint may not exist. */
export function about(endpoint: Endpoint, message: string, fix: string): Violation {
  const { subject, related, conditional } = endpoint;
  if (conditional === undefined) return { subject, related, message, fix };
  return { subject, related, message: `${message} It may not be created: ${conditional}.`, fix, severity: 'warning' };
}
