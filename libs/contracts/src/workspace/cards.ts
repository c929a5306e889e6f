import { z } from 'zod';
import { byId, byIds, day, id, instant, line, text } from '../fields.ts';
import { operation } from '../operation.ts';
import { page, pageInput } from '../pages.ts';
import { column, columnRef, placeBefore } from './columns.ts';
import { briefProject, project } from './projects.ts';

const title = line(500);
const description = text(20_000).describe('Markdown');
const dueOn = day
  .refine((value) => !value.startsWith('0'), 'Expected a year from 1000 on')
  .describe('YYYY-MM-DD');

export const card = z.object({
  id,
  projectId: id,
  columnId: id,
  title: z.string(),
  description: z.string(),
  dueOn: day.nullable(),
  position: z.string(),
  version: z.int(),
  changedByRunId: id.nullable(),
  updatedAt: instant,
});
export type Card = z.infer<typeof card>;

function briefCard(shown: Card) {
  return { id: shown.id, title: shown.title, dueOn: shown.dueOn ?? undefined };
}

const placedCard = (shown: Card) => ({ ...briefCard(shown), columnId: shown.columnId });

export const getCards = operation({
  subject: 'workspace.card.get',
  input: byIds,
  output: z.array(card),
});

/** A page for each project, in the order asked. It is empty for one that the caller may not see. */
export const listCards = operation({
  subject: 'workspace.card.list',
  input: z.object({ projectIds: byIds.shape.ids, ...pageInput }),
  output: z.array(page(card)),
});

export const readBoard = operation({
  subject: 'workspace.project.read',
  input: z.object({ id, columnId: columnRef.optional(), after: pageInput.after }),
  output: z.object({
    project,
    columns: z.array(column.extend({ cardCount: z.int(), cards: z.array(card) })),
    next: z.string().nullable(),
  }),
  tool: {
    name: 'project_read',
    description:
      "Read a project's board: its columns, and their cards from the top. For more cards, pass `next` as `after`.",
    effect: 'READ',
    result: (board) => ({
      ...briefProject(board.project),
      memberIds: board.project.visibility === 'PRIVATE' ? board.project.memberIds : undefined,
      columns: board.columns.map((each) => ({
        id: each.id,
        name: each.name,
        cardCount: each.cardCount,
        cards: each.cards.map(briefCard),
      })),
      next: board.next ?? undefined,
    }),
  },
});

export const readCard = operation({
  subject: 'workspace.card.read',
  input: byId,
  output: card.extend({ columnName: z.string() }),
  tool: {
    name: 'card_read',
    description: 'Read a card with its description.',
    effect: 'READ',
    result: (shown) => ({
      ...placedCard(shown),
      columnName: shown.columnName,
      projectId: shown.projectId,
      description: shown.description,
    }),
  },
});

export const createCard = operation({
  subject: 'workspace.card.create',
  input: z.object({
    projectId: id,
    title,
    description: description.nullish(),
    dueOn: dueOn.nullish(),
    columnId: columnRef.nullish(),
  }),
  output: card,
  tool: {
    name: 'card_create',
    description: 'Add a card at the end of a column, by default the first.',
    effect: 'WRITE',
    result: placedCard,
  },
});

/** Null clears a field. */
export const updateCard = operation({
  subject: 'workspace.card.update',
  input: z.object({
    id,
    title: title.optional(),
    description: description.nullish(),
    dueOn: dueOn.nullish(),
  }),
  output: card,
});

/** To the column's end without `beforeId`, or if that card has left the column. */
export const moveCard = operation({
  subject: 'workspace.card.move',
  input: z.object({ id, columnId: id, beforeId: id.nullish() }),
  output: card,
});

/** An update and a move in one. Models send null for what they leave alone, so `clear` clears. */
export const editCard = operation({
  subject: 'workspace.card.edit',
  input: z.object({
    id,
    title: title.optional(),
    description: description.optional(),
    dueOn: dueOn.optional(),
    columnId: columnRef.optional(),
    beforeId: placeBefore.optional().describe('Card to stand above, or "end"'),
    clear: z.array(z.enum(['description', 'dueOn'])).optional(),
  }),
  output: card,
  tool: {
    name: 'card_update',
    description: 'Change or move a card. Send only what changes; to empty a field, use `clear`.',
    effect: 'WRITE',
    result: placedCard,
  },
});

export const deleteCard = operation({
  subject: 'workspace.card.delete',
  input: byId,
  output: card,
  tool: {
    name: 'card_delete',
    description: 'Move a card to the trash.',
    effect: 'WRITE',
    result: briefCard,
  },
});

/** To where it stood, or to the first column if its own has gone. */
export const restoreCard = operation({
  subject: 'workspace.card.restore',
  input: byId,
  output: card,
  tool: {
    name: 'card_restore',
    description: 'Bring a card back from the trash.',
    effect: 'WRITE',
    result: placedCard,
  },
});
