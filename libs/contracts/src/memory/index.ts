export * from './recall.ts';
