import { Injectable } from '@nestjs/common';
import { type Actor, type SentMessage } from '#libs/contracts';
import { currentTraceparent, Tracing } from '#libs/runtime';
import { newId } from '#libs/storage';
import { AgentsService } from '../agents/agents.service.ts';
import { Db, sqlIn, type Tx } from '../db.ts';
import type { Run } from '../generated/client.ts';
import { RunSignals } from '../log/run-signals.ts';
import { markExposed } from '../outside/exposures.ts';
import { toRun } from '../runs/run-access.ts';
import { RunControl, type Tell } from '../runs/run-control.ts';
import type { OpenConversation } from './conversation-access.ts';
import { ConversationsService } from './conversations.service.ts';
import { firstMentioned } from './mentions.ts';
import { firstWords, postMessage } from './message-store.ts';

const PROMPT_LENGTH = 200;
/** Time for a worker to hear of a run before the sweeper announces it again. */
const ANNOUNCE_AGAIN_MS = 1000;

export type Outgoing = {
  id: string;
  text: string;
  fileIds: string[];
  viewing: unknown;
  /** Its text holds a stranger's words. */
  quotes?: boolean;
  /** For a message that a card or a schedule sends in the person's name. */
  errand?: {
    agentId: string | null;
    joins: boolean;
    run: Partial<
      Pick<Run, 'id' | 'rootCauseId' | 'projectId' | 'scheduleId' | 'audience' | 'teamWide'>
    >;
  };
};

/** Stores a person's message, with the run that it starts or joins, in one transaction. */
@Injectable()
export class Sender {
  constructor(
    private readonly db: Db,
    private readonly agents: AgentsService,
    private readonly conversations: ConversationsService,
    private readonly runs: RunControl,
    private readonly signals: RunSignals,
    private readonly tracing: Tracing,
  ) {}

  /** `open` gives the conversation, locked and ready for the message to follow its head. */
  async send(
    actor: Actor,
    outgoing: Outgoing,
    open: (tx: Tx) => Promise<OpenConversation>,
  ): Promise<SentMessage> {
    // A run belongs to a trace, whoever sent its message.
    if (!currentTraceparent())
      return this.tracing.span('send', {}, () => this.send(actor, outgoing, open));

    const { conversation, run, tell } = await this.db.$transaction(async (tx) => {
      const opened = await open(tx);
      const agentId =
        outgoing.errand?.agentId ?? (await this.addressee(tx, actor, opened, outgoing.text));
      const answering =
        (await this.join(tx, actor, opened.id, agentId, outgoing)) ??
        (await this.start(tx, actor, opened, agentId, outgoing));
      const author = { authorKind: 'PERSON', authorId: actor.userId } as const;
      const place = { conversationId: opened.id, runId: answering.run.id };
      await postMessage(sqlIn(tx), { ...outgoing, ...author, ...place });
      if (outgoing.quotes) await markExposed(tx, place);
      return { conversation: opened, ...answering };
    });
    tell();
    return this.sent(actor, conversation, outgoing, run);
  }

  /** The first of the conversation's agents that the text mentions, else its lead, else the assistant. */
  private async addressee(tx: Tx, actor: Actor, { agentIds }: OpenConversation, text: string) {
    const agents = await tx.agent.findMany({
      where: { id: { in: agentIds }, retiredAt: null },
      select: { id: true, handle: true },
    });
    const lead = agentIds.find((id) => agents.some((agent) => agent.id === id));
    return firstMentioned(text, agents)?.id ?? lead ?? this.agents.assistantId(tx, actor);
  }

  private async join(
    tx: Tx,
    actor: Actor,
    conversationId: string,
    agentId: string,
    message: Outgoing,
  ) {
    if (message.errand?.joins === false) return undefined;
    const active = await tx.run.findFirst({
      where: { conversationId, agentId, userId: actor.userId, endedAt: null },
      select: { id: true },
      orderBy: { seq: 'asc' },
    });
    return active ? this.runs.nudge(tx, active.id, message.id) : undefined;
  }

  private async start(
    tx: Tx,
    { teamId, userId, channel }: Actor,
    conversation: OpenConversation,
    agentId: string,
    message: Outgoing,
  ): Promise<{ run: Run; tell: Tell }> {
    const where = { conversationId: conversation.id };
    const group = conversation.isGroup ? await tx.chat.findUnique({ where }) : null;
    const run = await tx.run.create({
      data: {
        id: newId(),
        teamId,
        userId,
        channel,
        agentId,
        conversationId: conversation.id,
        audience: conversation.memberIds,
        inGroup: conversation.isGroup,
        groupProjectIds: group?.projectIds,
        freshSeq: conversation.freshSeq,
        seq: conversation.lastSeq + 1,
        rootCauseId: message.id,
        lastMessageId: message.id,
        prompt: firstWords(message.text, PROMPT_LENGTH),
        traceparent: currentTraceparent() ?? '',
        dueAt: new Date(Date.now() + ANNOUNCE_AGAIN_MS),
        ...message.errand?.run,
      },
    });
    return { run, tell: () => this.signals.announce(run.id) };
  }

  /** What was just stored, without reading it back. */
  private sent(actor: Actor, before: OpenConversation, outgoing: Outgoing, run: Run): SentMessage {
    const { id, text, fileIds } = outgoing;
    const conversation = this.conversations.changed(actor, {
      ...before,
      title: before.title || firstWords(text),
      updatedAt: new Date(),
      members: before.members.map((member) => ({ ...member, archived: false })),
    });
    const author = { authorKind: 'PERSON', authorId: actor.userId } as const;
    const rest = {
      runId: run.id,
      authorName: null,
      importedId: null,
      versionIds: [id],
      createdAt: conversation.updatedAt,
    };
    return {
      conversation,
      message: { id, text, fileIds, ...author, ...rest },
      run: toRun(actor, run),
    };
  }
}
