export * from './run-support.ts';
export * from './cards.ts';
export * from './change-log.ts';
export * from './columns.ts';
export * from './projects.ts';
export * from './people.ts';
export * from './files.ts';
export * from './models.ts';
