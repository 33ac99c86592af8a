export * from './config';
export * from './proxy';
