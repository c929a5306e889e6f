export type { Change } from '#libs/contracts';
