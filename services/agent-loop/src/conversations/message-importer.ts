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
      const where = { id: { in: messages.map((message) => message.id) } };
      const known = await tx.message.findMany({ where, select: { id: true } });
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
    conversationId,
    parentId: messages[index - 1]?.id ?? headId,
    seq: lastSeq + index + 1,
    authorId: message.authorKind === 'PERSON' && !message.authorName ? ownerId : null,
    createdAt: (createdAt = message.createdAt ?? createdAt),
  }));
  await tx.message.createMany({ data });
  await tx.conversation.update({
    where: { id: conversationId },
    data: { headId: data.at(-1)?.id, lastSeq: lastSeq + data.length, updatedAt: createdAt },
  });
}
