import type { Change as Logged, KeptReason } from '#libs/contracts';

export type { Activity, ItemHead as Item, TrashEntry } from '#libs/contracts';
export type Change = Logged & { keptBecause?: KeptReason };
