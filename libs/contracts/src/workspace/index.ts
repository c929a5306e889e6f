export * from './run-support.ts';
