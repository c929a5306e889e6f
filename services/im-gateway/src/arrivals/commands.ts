import { Injectable } from '@nestjs/common';
import {
  cancelRun,
  getChats,
  hasEnded,
  id,
  listAgents,
  listRunChanges,
  listRuns,
  resetChat,
  type Run,
  setChatAgent,
  undoRun,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { literal, paragraphs } from '../words/words.ts';
import type { Command } from './parse-command.ts';
import { keyOf, type LinkedTurn, loopChatId } from './turn.ts';

const RECENT_RUNS = 50;

/** Each acts with the speaker's rights, and gives the words to reply with. */
@Injectable()
export class Commands {
  constructor(private readonly bus: Bus) {}

  async run(turn: LinkedTurn, { name, argument }: Command): Promise<string> {
    const { actor, words } = turn.person;
    switch (name) {
      case 'new':
        await this.bus.call(resetChat, { chatId: loopChatId(turn) }, { actor });
        return words.fresh;
      case 'stop':
        return this.stop(turn);
      case 'undo':
        return this.undo(turn);
      case 'agent':
        return this.agent(turn, argument);
      default:
        return words.help;
    }
  }

  private async stop(turn: LinkedTurn): Promise<string> {
    const { actor, words } = turn.person;
    const runIds = await turn.once('runs', id.array(), async () =>
      (await this.ownRuns(turn)).filter(({ status }) => !hasEnded(status)).map((run) => run.id),
    );
    await Promise.all(runIds.map((runId) => this.bus.call(cancelRun, { id: runId }, { actor })));
    return runIds.length > 0 ? words.stopped : words.nothingToStop;
  }

  private async undo(turn: LinkedTurn): Promise<string> {
    const { actor, words } = turn.person;
    const runId = await turn.once('run', id.nullable(), async () => {
      const runIds = (await this.ownRuns(turn)).filter((run) => !run.undone).map((run) => run.id);
      const changes = await this.bus.call(listRunChanges, { runIds }, { actor });
      const changed = new Set(changes.map((change) => change.runId));
      return runIds.find((each) => changed.has(each)) ?? null;
    });
    if (!runId) return words.nothingToUndo;
    const undo = await this.bus.call(undoRun, { id: runId }, { actor, key: keyOf(turn) });
    return paragraphs(
      words.undone(undo.revertedCount),
      undo.conflictCount > 0 && words.kept(undo.conflictCount),
      undo.irreversible.length > 0 && words.lasting,
    );
  }

  private async agent(turn: LinkedTurn, typed: string): Promise<string> {
    const { actor, words } = turn.person;
    const agents = await this.bus.call(listAgents, {}, { actor });
    const wanted = typed.replace(/^@/, '').toLowerCase();
    const chosen =
      agents.find(({ handle }) => handle === wanted) ??
      agents.find(({ name }) => name.toLowerCase() === wanted);
    if (chosen) {
      await this.bus.call(
        setChatAgent,
        { chatId: loopChatId(turn), agentId: chosen.id },
        { actor },
      );
      return words.agentChosen(literal(chosen.name));
    }
    const currentId = (await this.chat(turn))?.agentId;
    const lines = agents.map((agent) => {
      const isCurrent = currentId ? agent.id === currentId : agent.isAssistant;
      return `- ${literal(`${agent.handle}: ${agent.name}`)}${isCurrent ? ` (${words.current})` : ''}`;
    });
    return paragraphs(wanted && words.noSuchAgent, words.agents, lines.join('\n'));
  }

  private async chat(turn: LinkedTurn) {
    const { actor } = turn.person;
    return (await this.bus.call(getChats, { ids: [loopChatId(turn)] }, { actor })).at(0);
  }

  /** Newest first. */
  private async ownRuns(turn: LinkedTurn): Promise<Run[]> {
    const { actor } = turn.person;
    const conversationId = (await this.chat(turn))?.conversationId;
    if (!conversationId) return [];
    const { nodes } = await this.bus.call(
      listRuns,
      { conversationId, first: RECENT_RUNS },
      { actor },
    );
    return nodes.filter(({ userId }) => userId === actor.userId);
  }
}
