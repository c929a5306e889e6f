import { type Actor, notFound } from '#libs/contracts';
import type { Tx } from '../db.ts';
import type { Chat } from '../generated/client.ts';

/** Makes the chat if it is new, and locks it. Take this lock before its conversation's. */
export async function lockChat(tx: Tx, { teamId }: Actor, id: string): Promise<Chat> {
  const [chat] = await tx.$queryRaw<Chat[]>`
    INSERT INTO agent_loop.chats AS chat (id, team_id) VALUES (${id}::uuid, ${teamId}::uuid)
    ON CONFLICT (id) DO UPDATE SET team_id = chat.team_id WHERE chat.team_id = excluded.team_id
    RETURNING id, team_id AS "teamId", conversation_id AS "conversationId", agent_id AS "agentId",
      project_ids::text[] AS "projectIds"`;
  if (!chat) throw notFound('chat');
  return chat;
}
