export type { Rehearsal, Replay, TestSet } from '#libs/contracts';
