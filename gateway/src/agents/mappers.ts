export type { Agent } from '#libs/contracts';
