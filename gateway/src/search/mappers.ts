export type { SearchHit } from '#libs/contracts';
