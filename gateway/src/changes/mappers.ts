export type { Change, ItemHead as Item } from '#libs/contracts';
