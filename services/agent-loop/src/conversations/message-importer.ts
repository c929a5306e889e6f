import { Injectable } from '@nestjs/common';
import type { Call, ImportedMessage, importMessages } from '#libs/contracts';
import { Db, type Tx } from '../db.ts';
import { type OpenConversation, openConversation, requireIdle } from './conversation-access.ts';
import { ConversationsService } from './conversations.service.ts';
import { firstWords } from './message-store.ts';

@Injectable()
export class MessageImporter {
  constructor(
    private readonly db: Db,
    private readonly conversations: ConversationsService,
  ) {}

  async import({ actor, input }: Call<typeof importMessages>): Promise<null> {
    const { conversationId: id, messages } = input;
    const row = await this.db.$transaction(async (tx) => {
      // There may be no row to lock yet.
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${id}, 0))`;
      const title = input.title || firstWords(messages[0]?.text ?? '');
      const conversation = (await tx.conversation.count({ where: { id } }))
        ? await openConversation(tx, actor, id)
        : await this.conversations.insert(tx, actor, { id, title });
      const known = await tx.$queryRaw<{ id: string }[]>`
        SELECT id FROM agent_loop.messages WHERE id = ANY(${messages.map((each) => each.id)}::text[]::uuid[])`;
      const knownIds = new Set(known.map((message) => message.id));
      await append(
        tx,
        conversation,
        messages.filter((message) => !knownIds.has(message.id)),
      );
      return conversation;
    });
    this.conversations.changed(actor, row);
    return null;
  }
}

async function append(tx: Tx, conversation: OpenConversation, messages: ImportedMessage[]) {
  if (messages.length === 0) return;
  const { id: conversationId, headId, lastSeq, ownerId } = conversation;
  await requireIdle(tx, conversationId);
  // A message with no time follows the one before it.
  let createdAt = messages.find((message) => message.createdAt)?.createdAt ?? new Date();
  const data = messages.map((message, index) => ({
    ...message,
    parentId: messages[index - 1]?.id ?? headId,
    seq: lastSeq + index + 1,
    authorId: message.authorKind === 'PERSON' && !message.authorName ? ownerId : null,
    createdAt: (createdAt = message.createdAt ?? createdAt),
  }));
  // Prisma's createMany compiles a statement for each batch, which was half of an import's CPU.
  await tx.$executeRaw`
    INSERT INTO agent_loop.messages
      (id, conversation_id, parent_id, seq, author_kind, author_id, author_name, text, imported_id, created_at)
    SELECT id, ${conversationId}::uuid, "parentId", seq, "authorKind", "authorId", "authorName", text,
      "importedId", "createdAt"
    FROM json_to_recordset(${JSON.stringify(data)}::text::json) AS given(id uuid, "parentId" uuid, seq int,
      "authorKind" agent_loop.author_kind, "authorId" uuid, "authorName" text, text text,
      "importedId" text, "createdAt" timestamptz)`;
  await tx.conversation.update({
    where: { id: conversationId },
    data: { headId: data.at(-1)?.id, lastSeq: lastSeq + data.length, updatedAt: createdAt },
  });
}
