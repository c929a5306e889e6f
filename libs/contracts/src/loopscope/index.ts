export * from './collectors.ts';
export * from './spans.ts';
export * from './traces.ts';
