import { useNavigate, useSearch } from '@tanstack/react-router';
import { useMemo } from 'react';
import type { CardFragment, Priority } from '../generated/graphql.ts';
import { today } from '../i18n/format.ts';
import { compareCodePoints } from './board-order.ts';

export const priorities: Priority[] = ['URGENT', 'HIGH', 'MEDIUM', 'LOW'];
export const groupings = ['assignee', 'priority', 'label'] as const;
export const sortings = ['due', 'priority', 'title', 'newest'] as const;
export const dueFilters = ['overdue', 'today', 'week', 'undated'] as const;
export const stateFilters = ['open', 'done'] as const;

/** In a filter, asks for cards that have no such value. */
export const NONE = 'none';

const DAY_MS = 86_400_000;

function parse(search: Record<string, string | undefined>) {
  const oneOf = <Value extends string>(name: string, values: readonly Value[]) =>
    values.find((value) => value === search[name]);
  return {
    view: oneOf('view', ['list']),
    group: oneOf('group', groupings),
    sort: oneOf('sort', sortings),
    q: search.q,
    assignee: search.assignee,
    label: search.label,
    priority: oneOf('priority', [...priorities, NONE]),
    due: oneOf('due', dueFilters),
    state: oneOf('state', stateFilters),
  };
}

export type BoardView = ReturnType<typeof parse>;

export const noFilters = {
  q: undefined,
  assignee: undefined,
  label: undefined,
  priority: undefined,
  due: undefined,
  state: undefined,
};

export function isFiltered({ q, assignee, label, priority, due, state }: BoardView): boolean {
  return [q, assignee, label, priority, due, state].some(Boolean);
}

/** How the board is laid out, filtered, grouped and sorted. It lives in the URL. */
export function useBoardView() {
  const search = useSearch({ from: '/app/projects/$projectId' });
  const navigate = useNavigate();
  return {
    view: useMemo(() => parse(search), [search]),
    setView: (change: Partial<Record<keyof BoardView, string>>) =>
      void navigate({ to: '.', search: (last) => ({ ...last, ...change }), replace: true }),
  };
}

export function inDays(count: number): string {
  return new Date(Date.parse(today()) + count * DAY_MS).toISOString().slice(0, 10);
}

export function matcher(view: BoardView, doneColumnIds: Set<string>) {
  const text = view.q?.trim().toLowerCase();
  const [now, weekEnd] = [today(), inDays(6)];
  const isDone = (card: CardFragment) => doneColumnIds.has(card.columnId);
  const isDue = {
    overdue: (card: CardFragment) => card.dueOn !== null && card.dueOn < now && !isDone(card),
    today: ({ dueOn }: CardFragment) => dueOn === now,
    week: ({ dueOn }: CardFragment) => dueOn !== null && dueOn >= now && dueOn <= weekEnd,
    undated: ({ dueOn }: CardFragment) => dueOn === null,
  };
  return (card: CardFragment) =>
    (!text || [card.title, card.key, ...card.labels].join(' ').toLowerCase().includes(text)) &&
    (!view.assignee || view.assignee === (card.assigneeId ?? NONE)) &&
    (!view.priority || view.priority === (card.priority ?? NONE)) &&
    (!view.label || card.labels.includes(view.label)) &&
    (!view.state || isDone(card) === (view.state === 'done')) &&
    (!view.due || isDue[view.due](card));
}

const titles = new Intl.Collator(undefined, { numeric: true });
const rank = ({ priority }: CardFragment) =>
  priority ? priorities.indexOf(priority) : priorities.length;

export const comparers: Record<
  (typeof sortings)[number],
  (a: CardFragment, b: CardFragment) => number
> = {
  due: (a, b) => compareCodePoints(a.dueOn ?? '~', b.dueOn ?? '~'),
  priority: (a, b) => rank(a) - rank(b),
  title: (a, b) => titles.compare(a.title, b.title),
  newest: (a, b) => b.number - a.number,
};
