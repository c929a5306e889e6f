export * from './approvals.ts';
export * from './dispatch.ts';
