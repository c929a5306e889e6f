import { z } from 'zod';
import { byId, byIds, id, instant } from '../fields.ts';
import { operation } from '../operation.ts';
import { page, pageInput } from '../pages.ts';
import { cardRef, cardText, teammateKind } from './card-fields.ts';

const body = cardText.refine((value) => value.trim() !== '', 'Must not be empty');

export const comment = z.object({
  id,
  cardId: id,
  projectId: id,
  /** Who wrote it, or for whom `agentId` did. */
  userId: id,
  agentId: id.nullable(),
  runId: id.nullable(),
  /** Markdown. */
  body: z.string(),
  /** Only people who could see the project when it was written. */
  mentionedUserIds: z.array(id),
  mentionedAgentIds: z.array(id),
  createdAt: instant,
  version: z.int(),
});
export type Comment = z.infer<typeof comment>;

export const getComments = operation({
  subject: 'workspace.comment.get',
  input: byIds,
  output: z.array(comment),
});

/** A page for each card, in the order asked, newest first. */
export const listComments = operation({
  subject: 'workspace.comment.list',
  input: z.object({ cardIds: byIds.shape.ids, ...pageInput }),
  output: z.array(page(comment)),
});

/** Adds a comment, or with `id` rewrites one that the same author wrote on that card. */
export const saveComment = operation({
  subject: 'workspace.comment.save',
  input: z.object({ cardId: cardRef, body, id: id.nullish().describe('To edit your own') }),
  output: comment,
  tool: {
    name: 'comment_save',
    description: 'Comment on a card, in Markdown. Mention with @handle.',
    effect: 'WRITE',
    result: (saved) => ({ id: saved.id }),
  },
});

export const deleteComment = operation({
  subject: 'workspace.comment.delete',
  input: byId,
  output: comment,
});

const teammate = z.object({ id, kind: teammateKind, handle: z.string() });
export type Teammate = z.infer<typeof teammate>;

/** A person's handle is their name. */
export const listTeammates = operation({
  subject: 'workspace.teammate.list',
  input: z.object({}),
  output: z.array(teammate),
  tool: {
    name: 'teammate_list',
    description: 'List the people and agents to assign or mention.',
    effect: 'READ',
  },
});
