import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type Call,
  type deleteComment,
  hasRole,
  id,
  type listComments,
  notFound,
  readCursor,
  type saveComment,
  toPage,
} from '#libs/contracts';
import { createItems, reviseItem } from '../changes/items.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { lockBoard, maySee } from './access.ts';
import { lockCard } from './card-locks.ts';
import { COMMENT, commentKind, type CommentRow, findComments, newComment } from './comment-rows.ts';
import { mentions, Teammates } from './teammates.ts';

@Injectable()
export class CommentsService {
  constructor(
    private readonly db: Db,
    private readonly writes: SqlWrites,
    private readonly teammates: Teammates,
  ) {}

  get(actor: Actor, ids: string[]) {
    return findComments(this.db, actor, ids);
  }

  async list(actor: Actor, { cardIds, first, after }: Call<typeof listComments>['input']) {
    const cursor = readCursor(after, id);
    const cards = Prisma.sql`workspace.cards c JOIN workspace.projects p ON p.id = c.project_id`;
    const ofCard = Prisma.sql`FROM workspace.comments WHERE card_id = c.id AND deleted_at IS NULL`;
    const asked = Prisma.sql`
      c.id = ANY(${cardIds}::uuid[]) AND c.deleted_at IS NULL AND ${maySee(actor)}`;
    const [rows, counts] = await Promise.all([
      this.db.$queryRaw<CommentRow[]>`
        SELECT ${COMMENT} FROM ${cards}, LATERAL (
          SELECT * ${ofCard} ${cursor ? Prisma.sql`AND id < ${cursor}::uuid` : Prisma.empty}
          ORDER BY id DESC LIMIT ${first + 1}) m
        WHERE ${asked} ORDER BY m.id DESC`,
      this.db.$queryRaw<{ id: string; count: number }[]>`
        SELECT c.id, (SELECT count(*)::int ${ofCard}) FROM ${cards} WHERE ${asked}`,
    ]);
    const byCard = Map.groupBy(rows, (row) => row.cardId);
    const countOf = new Map(counts.map((row) => [row.id, row.count]));
    return cardIds.map((cardId) => ({
      ...toPage(byCard.get(cardId) ?? [], first, (row) => row.id),
      totalCount: countOf.get(cardId) ?? 0,
    }));
  }

  async save(call: Call<typeof saveComment>) {
    const { input } = call;
    const teammates = await this.teammates.toMention(call.actor, input.body);
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const { card, project } = await lockCard(work, input.cardId);
      const patch = { body: input.body, ...mentions(input.body, teammates, project) };
      const author = { userId: actor.userId, agentId: actor.agentId ?? null };
      if (input.id) {
        const [item] = await findComments(tx, actor, [input.id]);
        if (item?.cardId !== card.id) throw notFound('comment');
        if (item.userId !== author.userId || item.agentId !== author.agentId) {
          throw new AppError('FORBIDDEN', 'Only its author can edit a comment.');
        }
        return reviseItem(work, commentKind, { item, patch });
      }
      const comment = newComment(actor, card, patch);
      await createItems(work, commentKind, [comment]);
      return comment;
    });
  }

  delete(call: Call<typeof deleteComment>) {
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      await lockBoard(work, 'comment', call.input.id);
      const [item] = await findComments(tx, actor, [call.input.id]);
      if (!item) throw notFound('comment');
      if (item.userId !== actor.userId && !hasRole(actor, 'ADMIN')) {
        throw new AppError('FORBIDDEN', 'Only its author or an admin can delete a comment.');
      }
      const patch = { deletedAt: new Date().toISOString() };
      return reviseItem(work, commentKind, { item, patch });
    });
  }
}
