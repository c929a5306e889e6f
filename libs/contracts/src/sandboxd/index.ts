export * from './files.ts';
export * from './processes.ts';
export * from './sandboxes.ts';
