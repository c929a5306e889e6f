import { type Irreversible, MAX_RUN_CHANGES, type Undo } from '#libs/contracts';
import { idsByType } from '../changes/containment.ts';
import type { Work } from '../changes/kind.ts';
import type { Kinds } from '../changes/kinds.ts';
import { toChange } from '../changes/records.ts';
import type { Plan } from './reverter.ts';

/** Tells what became of each change, oldest first, without those that only followed from another. */
export function report(plans: Plan[], irreversible: Irreversible[]): Undo {
  const verdicts = plans
    .flatMap(({ verdicts: own, reason }) => own.map((verdict) => ({ ...verdict, reason })))
    .filter(({ change }) => !change.incidental)
    .toSorted((a, b) => a.change.seq - b.change.seq);
  const done = verdicts.filter(({ reason, reverted }) => !reason && reverted.length > 0);
  const left = verdicts.filter(({ reason, kept }) => reason || kept.length > 0);
  return {
    reverted: done.slice(0, MAX_RUN_CHANGES).map((each) => toChange(each.change, each.reverted)),
    revertedCount: done.length,
    conflicts: left.slice(0, MAX_RUN_CHANGES).map(({ change, reason, kept }) => ({
      ...toChange(change, reason ? undefined : kept),
      keptBecause: reason ?? 'CHANGED_SINCE',
    })),
    conflictCount: left.length,
    irreversible: irreversible.slice(0, MAX_RUN_CHANGES),
  };
}

/** Withdraws the unread notifications of the reverted changes, and lists what others have seen. */
export async function recall({ tx }: Work, kinds: Kinds, plans: Plan[]): Promise<Irreversible[]> {
  const done = plans.filter((plan) => !plan.reason);
  const made = new Map(done.filter((plan) => plan.made).map(({ target }) => [target.id, target]));
  const seen: Irreversible[] = [];
  for (const [type, ids] of idsByType([...made.values()])) {
    for (const id of (await kinds.get(type).seen?.(tx, ids)) ?? []) {
      seen.push({ kind: 'SEEN', label: made.get(id)?.label ?? '' });
    }
  }
  const causes = done.flatMap(({ target, verdicts }) =>
    verdicts
      .filter(({ kept }) => kept.length === 0)
      .map(({ change }) => ({
        key: change.action === 'CREATED' ? [change.id, target.id] : [change.id],
        at: change.at,
        by: change.userId,
        about: [target.id, target.containerId],
      })),
  );
  // A notification is keyed by its change or new item, or else was written in the change's transaction.
  const read = await tx.$queryRaw<{ label: string }[]>`
    WITH sent AS (
      SELECT DISTINCT n.id, n.read, n.user_id
      FROM json_to_recordset(${JSON.stringify(causes)}::text::json)
        AS cause(key text[], at timestamptz, by uuid, about uuid[])
      JOIN workspace.notifications n
        ON n.item_id = ANY(about) AND n.by_user_id = cause.by
          AND (n.key = ANY(cause.key) OR n.created_at = cause.at)),
    withdrawn AS (
      UPDATE workspace.notifications SET dismissed = true, announced = false
      WHERE id IN (SELECT id FROM sent WHERE NOT read))
    SELECT DISTINCT name AS label FROM sent JOIN workspace.users ON users.id = user_id
    WHERE read ORDER BY 1`;
  return [...seen, ...read.map(({ label }) => ({ kind: 'NOTIFIED' as const, label }))];
}
