export type { Firing, Schedule } from '#libs/contracts';
