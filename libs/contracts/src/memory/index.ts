export * from './memories.ts';
export * from './recall.ts';
export * from './reflection.ts';
export * from './search-feed.ts';
export * from './search.ts';
