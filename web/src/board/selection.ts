import { makeVar } from '@apollo/client';
import { useReactiveVar } from '@apollo/client/react';
import type { CardFragment } from '../generated/graphql.ts';
import { showToast } from '../ui/toasts.tsx';
import type { Lane } from './lanes.ts';
import { t } from './strings.ts';

/** As many as the server changes at once. */
const MAX_SELECTED = 500;

export const selectedIds = makeVar<ReadonlySet<string>>(new Set());

/** The lanes on show, for handlers that would otherwise redraw every card when they change. */
export const shownLanes = makeVar<Lane[]>([]);

function cardsIn(lanes: Lane[]): CardFragment[] {
  return [...new Set(lanes.flatMap((lane) => lane.cards))];
}

/** Only those on show, so that a filter hides no surprise. */
export function useSelectedCards(): CardFragment[] {
  const ids = useReactiveVar(selectedIds);
  const lanes = useReactiveVar(shownLanes);
  return ids.size > 0 ? cardsIn(lanes).filter(({ id }) => ids.has(id)) : [];
}

export function select(ids: string[]): void {
  const all = [...new Set([...selectedIds(), ...ids])];
  if (all.length > MAX_SELECTED) showToast(t('selectionLimit', { count: MAX_SELECTED }));
  selectedIds(new Set(all.slice(0, MAX_SELECTED)));
}

export function clearSelection(): void {
  selectedIds(new Set());
}

export function toggleSelected(id: string): void {
  if (selectedIds().has(id)) selectedIds(selectedIds().difference(new Set([id])));
  else select([id]);
}

/** Selects from the card that was selected last to this one. */
export function selectUpTo(id: string): void {
  const ids = cardsIn(shownLanes()).map((card) => card.id);
  const from = ids.indexOf([...selectedIds()].at(-1) ?? id);
  const to = ids.indexOf(id);
  select(from < 0 ? [id] : ids.slice(Math.min(from, to), Math.max(from, to) + 1));
}

/** What a drag or a key acts on: the whole selection if the card is in it, or else the card. */
export function actedOn(id: string): CardFragment[] {
  const ids = selectedIds().has(id) ? selectedIds() : new Set([id]);
  return cardsIn(shownLanes()).filter((card) => ids.has(card.id));
}
