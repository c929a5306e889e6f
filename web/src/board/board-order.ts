import { generateNKeysBetween } from 'fractional-indexing';

interface Placed {
  id: string;
  position: string;
}

export function compareCodePoints(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function inOrder<Row extends Placed>(
  rows: Iterable<Row>,
  picks: (row: Row) => boolean,
): Row[] {
  return [...rows]
    .filter(picks)
    .toSorted((a, b) => compareCodePoints(a.position, b.position) || compareCodePoints(a.id, b.id));
}

/** Positions just before `beforeId`, or at the end, to show until the server gives the real ones. */
export function positionsBefore(ordered: Placed[], beforeId: string | null, count: number) {
  const next = ordered.find(({ id }) => id === beforeId)?.position ?? null;
  const previous = ordered.findLast(({ position }) => next === null || position < next);
  return generateNKeysBetween(previous?.position ?? null, next, count);
}

export function positionBefore(ordered: Placed[], beforeId: string | null): string {
  return positionsBefore(ordered, beforeId, 1).join('');
}

/** The row to stand before after one step: null for the end, undefined if there is no room. */
export function stepTarget(ordered: Placed[], id: string, step: -1 | 1): string | null | undefined {
  const index = ordered.findIndex((row) => row.id === id);
  if (!ordered[index + step]) return undefined;
  return ordered[step < 0 ? index - 1 : index + 2]?.id ?? null;
}
