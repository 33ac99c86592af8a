export * from './ciphers';
export * from './lookup';
export * from './select';
export * from './table';
