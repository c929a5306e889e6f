import { mutate } from '../api/client.ts';
import {
  CreateCardDocument,
  DeleteCardsDocument,
  MoveCardsDocument,
  UpdateCardDocument,
  UpdateCardsDocument,
  type CardFragment,
  type ColumnFragment,
} from '../generated/graphql.ts';
import { offerUndo } from '../items/undo-edits.ts';
import { createRow, deleteRows, isDraft, newDraft, updateRow, updateRows } from '../live/edits.ts';
import { cards } from '../live/workspace.ts';
import { common } from '../ui/strings.ts';
import { cardsOf } from './board-data.ts';
import { positionBefore, positionsBefore, stepTarget } from './board-order.ts';
import { t } from './strings.ts';

type Plan = Partial<Pick<CardFragment, 'assigneeId' | 'priority' | 'startOn' | 'dueOn'>>;

/** Labels are added and removed by name, so that someone else's edit to them survives. */
export type CardChange = Plan & { addLabels?: string[]; removeLabels?: string[] };

export function createCard(
  { id: columnId, projectId }: ColumnFragment,
  title: string,
  fields: Plan & { labels?: string[] } = {},
) {
  const input = { projectId, columnId, title, ...fields };
  const draft: CardFragment = {
    ...newDraft(),
    key: '',
    number: Number.MAX_SAFE_INTEGER,
    assigneeId: null,
    labels: [],
    priority: null,
    hasDescription: false,
    checklistDone: 0,
    checklistTotal: 0,
    startOn: null,
    dueOn: null,
    position: positionBefore(cardsOf(columnId), null),
    changedByRunId: null,
    ...input,
  };
  return createRow(
    cards,
    draft,
    (card) => card.columnId === columnId && card.title === title,
    async () => (await mutate(CreateCardDocument, { input })).createCard,
  );
}

function patchFor({
  addLabels = [],
  removeLabels = [],
  ...fields
}: CardChange & { title?: string }) {
  return (card: CardFragment) => ({
    ...fields,
    labels: [...new Set([...card.labels, ...addLabels]).difference(new Set(removeLabels))],
    changedByRunId: null,
  });
}

export function updateCard(id: string, change: CardChange & { title?: string }) {
  return updateRow(
    cards,
    id,
    patchFor(change),
    async () => (await mutate(UpdateCardDocument, { input: { id, ...change } })).updateCard,
  );
}

export function updateCards(ids: string[], change: CardChange) {
  return updateRows(
    cards,
    ids,
    patchFor(change),
    async () => (await mutate(UpdateCardsDocument, { input: { ids, ...change } })).updateCards,
  );
}

/** Moves cards, in this order, above another or to the column's end. */
export function moveCards(ids: string[], columnId: string, aboveId: string | null = null) {
  const moved = new Set(ids);
  const others = cardsOf(columnId).filter((card) => !moved.has(card.id));
  const beforeId = others.find((card) => card.id === aboveId && !isDraft(card))?.id ?? null;
  const positions = positionsBefore(others, beforeId, ids.length);
  return updateRows(
    cards,
    ids,
    (card, index) => ({
      columnId,
      position: positions[index] ?? card.position,
      changedByRunId: null,
    }),
    async () => (await mutate(MoveCardsDocument, { input: { ids, columnId, beforeId } })).moveCards,
  );
}

/** The move of one place up or down, or undefined at the column's end. */
export function cardStep({ id, columnId }: CardFragment, step: -1 | 1) {
  const aboveId = stepTarget(cardsOf(columnId), id, step);
  return aboveId === undefined ? undefined : () => moveCards([id], columnId, aboveId);
}

export async function deleteCards(doomed: CardFragment[]): Promise<void> {
  const ids = doomed.map(({ id }) => id);
  const deleted = await deleteRows(
    cards,
    ids,
    async () => (await mutate(DeleteCardsDocument, { ids })).deleteCards,
  );
  const [first, another] = deleted ?? [];
  if (!first) return;
  offerUndo(
    another ? t('deletedCards', { count: ids.length }) : common('deleted', { name: first.title }),
  );
}
