export * from './accounts.ts';
export * from './channels.ts';
export * from './deliveries.ts';
