import type { RunEvent as Event } from '#libs/contracts';

export type { Run } from '#libs/contracts';
export type RunEvent = Event & { runId: string };
export type ApprovalRequested = Extract<RunEvent, { type: 'ApprovalRequested' }>;
