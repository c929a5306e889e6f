export * from './recall.ts';
export * from './search-feed.ts';
export * from './search.ts';
