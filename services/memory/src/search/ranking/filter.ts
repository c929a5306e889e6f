import type { Actor, SearchKind } from '#libs/contracts';
import type { Segment } from '../segments/segment-reader.ts';
import type { Place } from '../segments/segment.ts';

export type Filter = {
  /** Everyone who will read the hits. Null is the whole team. */
  audience: string[] | null;
  /** A chat group. It keeps what the owners would refuse from crowding out the group's hits. */
  group?: { id: string; projectIds: string[] };
  kinds: SearchKind[] | null;
  withinId: string | null;
  since: Date | null;
};

/** A segment, with the usual length of a passage in each of its places: 0 where the filter says no. */
export type View = Segment & { usualLengths: Float32Array };

/** What a filter lets through. Statistics come from this alone, so scores tell nothing of the rest. */
export type Corpus = { views: View[]; count: number; sinceMinute: number };

export function audienceOf({ userId, audience }: Actor): string[] | null {
  if (audience?.kind === 'team') return audience.group ? [userId] : null;
  return [...new Set([userId, ...(audience?.userIds ?? [])])];
}

export function corpusOf(segments: Segment[], filter: Filter): Corpus {
  const totals = new Map<SearchKind, { count: number; length: number }>();
  const admitted = segments.map(({ places, counts, lengths }) =>
    places.map((place, at) => {
      if (!counts[at] || !admits(filter, place)) return null;
      const total = totals.get(place.kind) ?? { count: 0, length: 0 };
      total.count += counts[at];
      total.length += lengths[at] ?? 0;
      totals.set(place.kind, total);
      return total;
    }),
  );
  const views = segments.flatMap((segment, index) => {
    const usualLengths = new Float32Array(segment.places.length + 1);
    admitted[index]?.forEach((total, at) => {
      if (total) usualLengths[at] = Math.max(total.length / total.count, 1);
    });
    return usualLengths.some(Boolean) ? { ...segment, usualLengths } : [];
  });
  const count = totals.values().reduce((sum, total) => sum + total.count, 0);
  return { views, count, sinceMinute: (filter.since?.getTime() ?? -Infinity) / 60_000 };
}

/** A file can be sent to a group from any place. The vector store has the same rule in SQL. */
function mayBeGroups(group: Required<Filter>['group'], kind: SearchKind, scopeId: string | null) {
  if (kind === 'FILE' || (kind === 'MEMORY' && scopeId === group.id)) return true;
  return group.projectIds.some((id) => id === scopeId);
}

function admits(filter: Filter, { kind, scopeId, readers }: Place): boolean {
  const { audience, group, kinds, withinId } = filter;
  if (group && !mayBeGroups(group, kind, scopeId)) return false;
  if (withinId && scopeId !== withinId) return false;
  if (kinds && !kinds.includes(kind)) return false;
  return !readers || (audience?.every((userId) => readers.includes(userId)) ?? false);
}
