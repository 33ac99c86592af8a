export * from './annotations';
export * from './controllers';
export * from './dns';
export * from './ingress';
export * from './outcome';
