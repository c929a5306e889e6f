import { makeVar } from '@apollo/client';
import type { ColumnFragment } from '../generated/graphql.ts';
import { cards } from '../live/workspace.ts';
import { useViewer } from '../session/viewer.ts';
import { useKeys } from '../ui/keys.ts';
import { cardsOf } from './board-data.ts';
import { cardStep, moveCard } from './card-edits.ts';

/** The card that should take the focus as soon as it is drawn: it may be out of view, or moving. */
export const cardToFocus = makeVar<string | null>(null);

/** The column whose box for new cards is open. */
export const addingTo = makeVar<string | null>(null);

function focusedCard() {
  const id = document.activeElement?.closest('[data-card]')?.getAttribute('data-card');
  return id ? cards.rows().get(id) : undefined;
}

export function useBoardKeys(columns: ColumnFragment[]): void {
  const { canEdit } = useViewer();
  const columnIndex = () => columns.findIndex(({ id }) => id === focusedCard()?.columnId);

  const focus = (across: number, down: number) => () => {
    const card = focusedCard();
    const lists = columns.map(({ id }) => cardsOf(id)).filter((list) => list.length > 0);
    const from = lists.findIndex((list) => list[0]?.columnId === card?.columnId);
    const row = lists[from]?.findIndex(({ id }) => id === card?.id) ?? 0;
    const list = (card ? lists[from + across] : lists[0]) ?? [];
    const target = card ? list[Math.min(row + down, list.length - 1)] : list[0];
    if (target) cardToFocus(target.id);
  };

  const move = (across: number, down?: -1 | 1) => () => {
    const card = focusedCard();
    const column = columns[columnIndex() + across];
    if (!card || !column || !canEdit) return;
    void (down ? cardStep(card, down)?.() : moveCard(card.id, column.id));
    // After the move has been drawn, so that the card takes the focus in its new place.
    requestAnimationFrame(() => cardToFocus(card.id));
  };

  useKeys({
    c: canEdit && (() => addingTo((columns[columnIndex()] ?? columns[0])?.id ?? null)),
    j: focus(0, 1),
    k: focus(0, -1),
    h: focus(-1, 0),
    l: focus(1, 0),
    'shift+ArrowUp': move(0, -1),
    'shift+ArrowDown': move(0, 1),
    'shift+ArrowLeft': move(-1),
    'shift+ArrowRight': move(1),
  });
}
