import type { Card as WholeCard, CardSummary } from '#libs/contracts';

export type { Column, Comment, Project } from '#libs/contracts';

/** Lists give summaries, and the rest loads if it is asked for. */
export type Card = CardSummary & Partial<WholeCard>;
