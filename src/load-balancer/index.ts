export { TlsVersion } from '../core/tls';
export type { TlsRequirements } from '../core/tls';
export { TlsPolicy } from './tls-policy';
