export type { Memory, MemoryRevision } from '#libs/contracts';
