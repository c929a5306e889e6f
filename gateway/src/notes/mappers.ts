export type { Note } from '#libs/contracts';
