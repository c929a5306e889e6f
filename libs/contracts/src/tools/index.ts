export * from './approvals.ts';
export * from './data.ts';
export * from './dispatch.ts';
export * from './outside-services.ts';
export * from './outside-tools.ts';
export * from './shell.ts';
export * from './mcp.ts';
export * from './skills.ts';
