import { mutate } from '../api/client.ts';
import {
  CreateCardDocument,
  DeleteCardDocument,
  MoveCardDocument,
  UpdateCardDocument,
  type CardFragment,
  type ColumnFragment,
} from '../generated/graphql.ts';
import { offerUndo } from '../items/undo-edits.ts';
import { createRow, deleteRow, isDraft, newDraft, updateRow } from '../live/edits.ts';
import { cards } from '../live/workspace.ts';
import { common } from '../ui/strings.ts';
import { cardsOf } from './board-data.ts';
import { positionBefore, stepTarget } from './board-order.ts';

export function createCard({ id: columnId, projectId }: ColumnFragment, title: string) {
  const input = { projectId, columnId, title };
  const draft: CardFragment = {
    ...newDraft(),
    ...input,
    description: '',
    dueOn: null,
    position: positionBefore(cardsOf(columnId), null),
    changedByRunId: null,
    updatedAt: new Date().toISOString(),
  };
  return createRow(
    cards,
    draft,
    (card) => card.columnId === columnId && card.title === title,
    async () => (await mutate(CreateCardDocument, { input })).createCard,
  );
}

export function updateCard(
  id: string,
  fields: Partial<Pick<CardFragment, 'title' | 'description' | 'dueOn'>>,
) {
  return updateRow(
    cards,
    id,
    { ...fields, changedByRunId: null },
    async () => (await mutate(UpdateCardDocument, { input: { id, ...fields } })).updateCard,
  );
}

/** Moves a card above another, or to the column's end. */
export function moveCard(id: string, columnId: string, aboveId: string | null = null) {
  const others = cardsOf(columnId).filter((card) => card.id !== id);
  const beforeId = others.find((card) => card.id === aboveId && !isDraft(card))?.id ?? null;
  const patch = { columnId, position: positionBefore(others, beforeId), changedByRunId: null };
  return updateRow(
    cards,
    id,
    patch,
    async () => (await mutate(MoveCardDocument, { input: { id, columnId, beforeId } })).moveCard,
  );
}

/** The move of one place up or down, or undefined at the column's end. */
export function cardStep({ id, columnId }: CardFragment, step: -1 | 1) {
  const aboveId = stepTarget(cardsOf(columnId), id, step);
  return aboveId === undefined ? undefined : () => moveCard(id, columnId, aboveId);
}

export async function deleteCard({ id, title }: CardFragment): Promise<void> {
  const deleted = await deleteRow(
    cards,
    id,
    async () => (await mutate(DeleteCardDocument, { id })).deleteCard,
  );
  if (deleted) offerUndo(common('deleted', { name: title }));
}
