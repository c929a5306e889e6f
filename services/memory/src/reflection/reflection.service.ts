import { Injectable } from '@nestjs/common';
import {
  type Actor,
  type applyReflection,
  type Call,
  clip,
  hasRole,
  MAX_RECALL_QUERY,
  notFound,
  type prepareReflection,
  type unlearnRun,
} from '#libs/contracts';
import { Db } from '../db.ts';
import type { Prisma } from '../generated/client.ts';
import { type Belief, beliefOf, type Ledger, type Origin } from '../memories/ledger.ts';
import { MemoryStore } from '../memories/memory-store.ts';
import { Recall } from '../memories/recall.ts';
import { homeScope, type Scope } from '../memories/scopes.ts';
import { promptFor, type Proposal, readProposals, SYSTEM } from './proposals.ts';

/** Decides what a model is asked after a run, and what comes of its reply. The agent loop asks it. */
@Injectable()
export class ReflectionService {
  constructor(
    private readonly db: Db,
    private readonly store: MemoryStore,
    private readonly recall: Recall,
  ) {}

  async prepare({ actor, input }: Call<typeof prepareReflection>) {
    if (!(await isDue(this.db, actor, input.conversationId))) return null;
    const said = clip(input.messages.map(({ text }) => text).join('\n'), MAX_RECALL_QUERY);
    const [known, saved] = await Promise.all([
      this.recall.around(actor, homeScope(actor, input), said),
      this.db.revision.findMany({ where: { runId: runIdOf(actor) } }),
    ]);
    // The agent has saved what it was told, and there is nothing older to square that with.
    const isOlder = (id: string) => !saved.some(({ memoryId }) => memoryId === id);
    if (saved.length > 0 && !known.some(({ id }) => isOlder(id))) return null;
    return { system: SYSTEM, prompt: promptFor(input, known) };
  }

  /** The changes commit with the note that the run has been reflected on, so they happen once. */
  apply({ actor, input }: Call<typeof applyReflection>): Promise<number> {
    const { conversationId } = input;
    const runId = runIdOf(actor);
    return this.store.write(actor.teamId, async (ledger) => {
      if (!(await isDue(ledger.tx, actor, conversationId))) return 0;
      await ledger.note(runId, { reflected: true });
      for (const proposal of readProposals(input.reply, input.messages)) {
        const { messageId } = proposal;
        const origin: Origin = {
          cause: 'LEARNED',
          userId: actor.userId,
          runId,
          conversationId,
          messageId,
        };
        await carryOut(
          ledger,
          { ...homeScope(actor, input), teamId: actor.teamId },
          proposal,
          origin,
        );
      }
      return ledger.touched.size;
    });
  }

  async unlearn({ actor: { teamId }, input }: Call<typeof unlearnRun>): Promise<number> {
    const { runId, undone } = input;
    const revisions = { some: { runId, undone: !undone } };
    const count = await this.db.memory.count({ where: { teamId, revisions } });
    if (!input.preview) await this.store.write(teamId, (ledger) => ledger.setUndone(runId, undone));
    return count;
  }
}

function runIdOf({ run }: Actor): string {
  if (!run) throw notFound('run');
  return run.id;
}

async function isDue(tx: Prisma.TransactionClient, actor: Actor, conversationId: string) {
  const { teamId, userId } = actor;
  const lesson = await tx.lesson.findUnique({ where: { runId: runIdOf(actor) } });
  if (!hasRole(actor, 'MEMBER') || lesson?.reflected || lesson?.undone) return false;
  const subjectId = { in: [userId, conversationId] };
  return (await tx.optOut.count({ where: { teamId, subjectId } })) === 0;
}

/** Only ever in the scope of the place where it was said, so reflection shares nothing further. */
async function carryOut(
  ledger: Ledger,
  home: Scope & { teamId: string },
  { action, id: shortId, content, kind, scene, confidence }: Proposal,
  origin: Origin,
): Promise<void> {
  if (action === 'add') {
    if (!content) return;
    const belief: Belief = {
      state: 'ACTIVE',
      content,
      kind: kind ?? 'FACT',
      scene: scene ?? '',
      confidence,
    };
    await ledger.add(home, belief, origin);
    return;
  }
  const known = await ledger.tx.memory.findFirst({ where: { ...home, shortId, state: 'ACTIVE' } });
  if (!known) return;
  const before = beliefOf(known);
  if (action === 'remove') await ledger.revise(known.id, { ...before, state: 'RETIRED' }, origin);
  else if (content && content !== before.content) {
    const changed = {
      content,
      kind: kind ?? before.kind,
      scene: scene ?? before.scene,
      confidence,
    };
    await ledger.revise(known.id, { ...before, ...changed }, origin);
  }
}
