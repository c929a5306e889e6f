export type { Span } from '#libs/contracts';
