export * from './agents.ts';
export * from './budgets.ts';
export * from './conversations.ts';
export * from './run-events.ts';
export * from './runs.ts';
export * from './errands.ts';
export * from './outside-content.ts';
