import type { CardFragment, ColumnFragment } from '../generated/graphql.ts';
import { type BoardView, comparers, matcher, NONE, priorities } from './board-view.ts';
import { type CardChange, createCard, moveCards, updateCards } from './card-edits.ts';
import { t } from './strings.ts';
import type { Teammate } from './teammates.tsx';

/** One group of cards: a column of the board view, or a section of the list view. */
export interface Lane {
  id: string;
  name: string;
  cards: CardFragment[];
  /** Set when cards are grouped by column. */
  column?: ColumnFragment;
  /** What makes a card one of this lane's, otherwise. */
  change?: CardChange;
  /** Whether a card can be put at a chosen place in it. */
  isOrdered: boolean;
}

export function labelsIn(cards: Iterable<CardFragment>): string[] {
  const labels = new Set<string>();
  for (const card of cards) for (const label of card.labels) labels.add(label);
  return [...labels].toSorted((a, b) => a.localeCompare(b));
}

type Group = Omit<Lane, 'cards' | 'isOrdered'>;

function groupsOf(
  view: BoardView,
  columns: ColumnFragment[],
  cards: CardFragment[],
  teammates: Teammate[],
): Group[] {
  if (view.group === 'priority') {
    const set = priorities.map((id) => ({ id, name: t(id), change: { priority: id } }));
    return [...set, { id: '', name: t('noPriority'), change: { priority: null } }];
  }
  if (view.group === 'label') {
    const set = labelsIn(cards).map((id) => ({ id, name: id, change: { addLabels: [id] } }));
    return [...set, { id: '', name: t('noLabel'), change: {} }];
  }
  if (view.group === 'assignee') {
    const set = [...new Set(cards.flatMap((card) => card.assigneeId ?? []))].map((id) => ({
      id,
      name: teammates.find((teammate) => teammate.id === id)?.name ?? t('formerTeammate'),
      change: { assigneeId: id },
    }));
    const nobody = { id: '', name: t('unassigned'), change: { assigneeId: null } };
    return [...set.toSorted((a, b) => a.name.localeCompare(b.name)), nobody];
  }
  return columns.map((column) => ({ id: column.id, name: column.name, column }));
}

function laneIdsOf(card: CardFragment, group: BoardView['group']): string[] {
  if (group === 'priority') return [card.priority ?? ''];
  if (group === 'assignee') return [card.assigneeId ?? ''];
  if (group === 'label') return card.labels.length > 0 ? card.labels : [''];
  return [card.columnId];
}

/** `cards` are the whole board's, in their order. */
export function lanesOf(
  view: BoardView,
  columns: ColumnFragment[],
  cards: CardFragment[],
  teammates: Teammate[],
): Lane[] {
  const done = new Set(columns.filter((column) => column.isDone).map(({ id }) => id));
  const byColumn = Map.groupBy(cards.filter(matcher(view, done)), (card) => card.columnId);
  const shown = columns.flatMap(({ id }) => byColumn.get(id) ?? []);
  const isOrdered = !view.group && !view.sort;
  const lanes = new Map<string, Lane>();
  for (const group of groupsOf(view, columns, cards, teammates)) {
    lanes.set(group.id, { ...group, cards: [], isOrdered });
  }
  for (const card of view.sort ? shown.toSorted(comparers[view.sort]) : shown) {
    for (const id of laneIdsOf(card, view.group)) lanes.get(id)?.cards.push(card);
  }
  return [...lanes.values()];
}

/** Puts cards in a lane, above one of its own if it keeps an order. */
export function moveToLane(
  moved: CardFragment[],
  from: Lane | undefined,
  to: Lane,
  aboveId?: string,
) {
  const ids = moved.map(({ id }) => id);
  if (to.isOrdered) return moveCards(ids, to.id, aboveId);
  if (from?.id === to.id) return undefined;
  if (to.column) return moveCards(ids, to.id);
  return updateCards(ids, { ...to.change, removeLabels: from?.change?.addLabels });
}

/** The new card takes the values of its lane and of the filters, so that it stays on show. */
export function addToLane(lane: Lane, firstColumn: ColumnFragment, view: BoardView, title: string) {
  const { addLabels = [], ...change } = lane.change ?? {};
  return createCard(lane.column ?? firstColumn, title, {
    assigneeId: view.assignee === NONE ? null : (view.assignee ?? null),
    priority: view.priority === NONE ? null : (view.priority ?? null),
    ...change,
    labels: [...new Set([...addLabels, ...(view.label ? [view.label] : [])])],
  });
}
