export { Access } from './access';
export { Allowlist } from './allowlist';
export type { AllowlistFileOptions, AllowlistPrefixListOptions } from './allowlist';
