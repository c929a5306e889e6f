export * from './approvals.ts';
export * from './data.ts';
export * from './dispatch.ts';
