export * from './address-set';
export * from './address-space';
export * from './cidr';
