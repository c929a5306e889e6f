import { type Actor, clip, type EntityType, type NotificationKind } from '#libs/contracts';
import { newId, type RawSql } from '#libs/storage';

const TITLE_LENGTH = 200;
const TEXT_LENGTH = 2000;

export type Notice = {
  /** Names the occasion. A person who has had this key is not told again. */
  key: string;
  kind: NotificationKind;
  /** What it links to. It is shown only while its reader may see this. */
  item: { type: EntityType; id: string } | null;
  title: string;
  text?: string;
  /** The time that it speaks of, such as an event's start. */
  at?: string;
  runId?: string;
};

type Sender = Pick<Actor, 'teamId' | 'userId' | 'agentId'>;

/**
 * Puts a notice in the inbox of those of the people who are in the team, as part of a transaction.
 * A reminder or a failure is from nobody. Anything else is from the actor, who is not told of
 * what they did without an agent.
 */
export async function notify(
  { tx, actor }: { tx: RawSql; actor: Sender },
  userIds: string[],
  { key, kind, item, title, text = '', at, runId }: Notice,
): Promise<void> {
  const by = kind === 'REMINDER' || kind === 'FAILURE' ? undefined : actor;
  const readers = userIds.filter((userId) => by?.agentId || userId !== by?.userId);
  if (readers.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO workspace.notifications
      (id, team_id, user_id, key, kind, item_type, item_id, title, text, at, by_user_id, by_agent_id, run_id)
    SELECT reader.id, team_id, user_id, ${key}::text, ${kind}::text, ${item?.type ?? null}::text,
      ${item?.id ?? null}::uuid, ${clip(title, TITLE_LENGTH)}::text, ${clip(text, TEXT_LENGTH)}::text,
      ${at ?? null}::text::timestamptz, ${by?.userId ?? null}::uuid, ${by?.agentId ?? null}::uuid,
      ${runId ?? null}::uuid
    FROM unnest(${readers.map(() => newId())}::uuid[], ${readers}::uuid[]) AS reader(id, user_id)
    JOIN workspace.memberships USING (user_id) WHERE team_id = ${actor.teamId}::uuid
    ON CONFLICT (team_id, user_id, key) DO NOTHING`;
}
