import { clip, MAX_COLUMNS, type Teammate } from '#libs/contracts';
import { newId } from '#libs/storage';
import { findColumns } from '../boards/board-queries.ts';
import type { LockedCard } from '../boards/card-locks.ts';
import { placeCards } from '../boards/card-places.ts';
import { saveCards } from '../boards/cards.service.ts';
import { commentKind, newComment } from '../boards/comment-rows.ts';
import { columnKind } from '../boards/kinds.ts';
import { placeAt } from '../boards/positions.ts';
import type { CardRow, ColumnRow } from '../boards/rows.ts';
import { mentions } from '../boards/teammates.ts';
import { soundsLikeReview, wordingOf } from '../boards/wording.ts';
import { createItems, reviseItems, type Work } from '../changes/items.ts';
import type { Tx } from '../db.ts';
import type { CardRun } from '../generated/client.ts';

const COMMENT_LENGTH = 20_000;

/** Posts a run's answer as the agent's comment, unless the model has posted those very words. */
export async function postAnswer(
  work: Work<Tx>,
  { card, project }: LockedCard,
  answer: string,
  teammates: Teammate[],
): Promise<void> {
  const body = answer.length > COMMENT_LENGTH ? `${clip(answer, COMMENT_LENGTH - 1)}…` : answer;
  const where = { cardId: card.id, runId: work.actor.run?.id, body };
  if ((await work.tx.comment.count({ where })) > 0) return;
  const content = { body, ...mentions(body, teammates, project) };
  await createItems(work, commentKind, [newComment(work.actor, card, content)]);
}

/**
 * Moves an agent's card to review, even from done. After a run that did not finish, it moves only
 * from there. Where someone else has put it since, it stays.
 */
export async function moveToReview(
  work: Work<Tx>,
  card: CardRow,
  run: CardRun,
  { finished }: { finished: boolean },
): Promise<void> {
  if (run.commentId !== null && card.assigneeId !== run.agentId) return;
  const [lastMove] = await work.tx.$queryRaw<{ own: boolean }[]>`
    SELECT run_id IS NOT DISTINCT FROM ${run.id}::uuid AS own FROM workspace.changes
    WHERE entity_id = ${card.id}::uuid AND seq > ${run.changeSeq} AND fields -> 'columnId' IS NOT NULL
    ORDER BY seq DESC LIMIT 1`;
  const columns = await findColumns(work.tx, work.actor, 'project_id', [card.projectId]);
  const isDone = columns.some((column) => column.id === card.columnId && column.isDone);
  if ((lastMove ? !lastMove.own : isDone) || !(finished || isDone)) return;
  const review = await reviewColumn(work, card.projectId, columns);
  if (!review || review.id === card.columnId) return;
  await saveCards(work, await placeCards(work, [card], review.id, undefined));
}

/** A board that has none gets one, before its first done column. A full board uses its last open one. */
async function reviewColumn(work: Work<Tx>, projectId: string, columns: ColumnRow[]) {
  const open = columns.filter(({ isDone }) => !isDone);
  const existing = open.find(({ name }) => soundsLikeReview(name));
  if (existing || columns.length >= MAX_COLUMNS) return existing ?? open.at(-1);
  const firstDone = columns.findIndex(({ isDone }) => isDone);
  const { positions, shifted } = placeAt(columns, firstDone < 0 ? columns.length : firstDone);
  const name = (await wordingOf(work)).review;
  const made = positions.map((position) => ({
    id: newId(),
    projectId,
    name,
    isDone: false,
    position,
    version: 1,
    deletedAt: null,
  }));
  await reviseItems(work, columnKind, shifted);
  await createItems(work, columnKind, made);
  return made[0];
}
