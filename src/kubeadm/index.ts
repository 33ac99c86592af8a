export * from './cluster';
export * from './config';
export * from './proxy';
