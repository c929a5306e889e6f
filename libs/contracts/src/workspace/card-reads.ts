import { z } from 'zod';
import { byIds, id, line } from '../fields.ts';
import { operation } from '../operation.ts';
import { page, pageInput } from '../pages.ts';
import {
  assigneeRef,
  briefCard,
  card,
  cardRef,
  cardSummary,
  labelList,
  plannedDay,
} from './card-fields.ts';
import { briefColumn, column, columnRef } from './columns.ts';
import { comment } from './comments.ts';
import { briefProject, project } from './projects.ts';

export const getCards = operation({
  subject: 'workspace.card.get',
  input: byIds,
  output: z.array(card),
});

export const findCard = operation({
  subject: 'workspace.card.find',
  input: z.object({ id: cardRef }),
  output: card,
});

/** A page for each project, in the order asked. It is empty for one that the caller may not see. */
export const listCards = operation({
  subject: 'workspace.card.list',
  input: z.object({ projectIds: byIds.shape.ids, ...pageInput }),
  output: z.array(page(cardSummary)),
});

/** Soonest due first, then those with no due day. An archived project's only by `projectId`. */
export const filterCards = operation({
  subject: 'workspace.card.filter',
  input: z.object({
    projectId: id.nullish(),
    assigneeId: assigneeRef.nullish(),
    dueFrom: plannedDay.nullish(),
    dueTo: plannedDay.nullish(),
    isDone: z.boolean().nullish(),
    labels: labelList.nullish(),
    text: line(200).nullish(),
    ...pageInput,
  }),
  output: page(cardSummary.extend({ columnName: z.string() })),
  tool: {
    name: 'card_list',
    description: 'Find cards in any project, soonest due first.',
    effect: 'READ',
    result: ({ nodes, pageInfo, totalCount }) => ({
      cards: nodes.map((shown) => ({ ...briefCard(shown), columnName: shown.columnName })),
      totalCount,
      next: pageInfo.hasNextPage ? pageInfo.endCursor : undefined,
    }),
  },
});

export const readBoard = operation({
  subject: 'workspace.project.read',
  input: z.object({ id, columnId: columnRef.optional(), after: pageInput.after }),
  output: z.object({
    project,
    columns: z.array(column.extend({ cardCount: z.int(), cards: z.array(cardSummary) })),
    next: z.string().nullable(),
  }),
  tool: {
    name: 'project_read',
    description: "Read a board's columns and cards. For more, pass `next` as `after`.",
    effect: 'READ',
    result: (board) => ({
      ...briefProject(board.project),
      memberIds: board.project.visibility === 'PRIVATE' ? board.project.memberIds : undefined,
      columns: board.columns.map((each) => ({
        ...briefColumn(each),
        cardCount: each.cardCount,
        cards: each.cards.map(briefCard),
      })),
      next: board.next ?? undefined,
    }),
  },
});

/** With its latest comments, oldest first. `after` goes on to earlier ones. */
export const readCard = operation({
  subject: 'workspace.card.read',
  input: z.object({ id: cardRef, after: pageInput.after }),
  output: card.extend({
    columnName: z.string(),
    comments: z.array(comment),
    next: z.string().nullable(),
  }),
  tool: {
    name: 'card_read',
    description: 'Read a card with its comments. A key such as WEB-12 works as any card id.',
    effect: 'READ',
    result: (shown) => ({
      ...briefCard(shown),
      columnId: shown.columnId,
      columnName: shown.columnName,
      projectId: shown.projectId,
      description: shown.description,
      checklist: shown.checklist,
      comments: shown.comments.map((each) => ({
        id: each.id,
        authorId: each.agentId ?? each.userId,
        createdAt: each.createdAt,
        body: each.body,
      })),
      next: shown.next ?? undefined,
    }),
  },
});
