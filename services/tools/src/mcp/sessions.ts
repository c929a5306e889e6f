import { hash, randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AppError, type Call, getRuns, type LongCall, mcpSessionHolder } from '#libs/contracts';
import { type Actor, mcpServerStopped, notFound, type Operation } from '#libs/contracts';
import { Bus, Chores } from '#libs/runtime';
import type { Connection, Target } from './connection.ts';

const IDLE_MS = 600_000;
/** A session keeps its sandbox busy, and most sandboxes must stay free for commands. */
const MAX_SESSIONS = { http: 200, sandbox: 8 };

export const THIS_REPLICA = randomUUID();

/** The same operation, on a subject that only one replica answers. */
export function atReplica<Op extends Operation>(operation: Op, replicaId: string): Op {
  return { ...operation, subject: `${operation.subject}.at.${replicaId}`, tool: undefined };
}

type Session = {
  kind: keyof typeof MAX_SESSIONS;
  usedAtMs: number;
  connection: Promise<Connection>;
  calls: number;
  idle: NodeJS.Timeout;
  isStopped: boolean;
  stopAnswering(): void;
  stopListening(): void;
};
type SessionCall = Call & LongCall;

/** The client library is large, so it is loaded by the first connection. */
export async function connect(target: Target, call: LongCall): Promise<Connection> {
  const { Connection } = await import('./connection.ts');
  return new Connection(target).open(call);
}

/** Open connections. Each conversation has its own, so no session's state passes to another. */
@Injectable()
export class Sessions implements OnModuleDestroy {
  private readonly open = new Map<string, Session>();

  constructor(
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  async onModuleDestroy(): Promise<void> {
    await Promise.all(Array.from(this.open, ([key, session]) => this.end(key, session)));
  }

  /** Does the work on the caller's connection to `server`, or hands the call to its holder. */
  async use(
    call: SessionCall,
    server: { id: string; revision: number },
    targetOf: (sandboxKey: string) => Target,
    work: (connection: Connection) => Promise<unknown>,
  ): Promise<unknown> {
    const { operation, actor } = call;
    const key = hash('sha256', `${server.id} ${server.revision} ${await this.placeOf(actor)}`);
    const asks = !this.open.has(key) && !operation.subject.endsWith(THIS_REPLICA);
    const holder = asks && (await this.bus.ask(mcpSessionHolder, key, null));
    if (holder && holder !== THIS_REPLICA) {
      return this.bus.call(atReplica(operation, holder), call.input, { actor, key: call.key });
    }
    const { SessionGone } = await import('./connection.ts');
    for (let mayRetry = true; ; mayRetry = false) {
      const session =
        this.open.get(key) ?? this.begin(key, server.id, targetOf(`mcp-${randomUUID()}`), call);
      session.calls++;
      try {
        const connection = await session.connection;
        if (!connection.isOpen) throw new SessionGone('INVALID', 'The server has ended.');
        return await work(connection);
      } catch (error) {
        if (!(error instanceof SessionGone)) throw error;
        await this.end(key, session);
        if (!mayRetry || session.isStopped) throw error;
      } finally {
        session.calls--;
        session.usedAtMs = Date.now();
        session.idle.refresh();
      }
    }
  }

  private async placeOf(actor: Actor): Promise<string> {
    if (!actor.run) return `${actor.teamId} ${actor.userId} ${actor.agentId}`;
    const [run] = await this.bus.call(getRuns, { ids: [actor.run.id] }, { actor });
    if (!run) throw notFound('run');
    // Someone who joins must not be shown what was opened before.
    const { audience } = actor;
    const readers = audience?.kind === 'people' ? audience.userIds.toSorted().join() : 'team';
    return `${run.conversationId} ${readers}`;
  }

  private begin(key: string, serverId: string, target: Target, call: LongCall): Session {
    const kind = 'url' in target ? 'http' : 'sandbox';
    this.makeRoom(kind);
    const session: Session = {
      kind,
      usedAtMs: Date.now(),
      connection: connect(target, call),
      calls: 0,
      idle: setTimeout(() => session.calls === 0 && this.endSoon(key, session), IDLE_MS).unref(),
      stopAnswering: this.bus.answer(mcpSessionHolder, key, () => THIS_REPLICA),
      isStopped: false,
      stopListening: this.bus.listen(mcpServerStopped, serverId, () => {
        session.isStopped = true;
        this.endSoon(key, session);
      }),
    };
    this.open.set(key, session);
    session.connection.catch(() => this.endSoon(key, session));
    return session;
  }

  private makeRoom(kind: Session['kind']): void {
    const alike = [...this.open].filter(([, session]) => session.kind === kind);
    if (alike.length < MAX_SESSIONS[kind]) return;
    const oldest = alike
      .toSorted(([, a], [, b]) => a.usedAtMs - b.usedAtMs)
      .find(([, { calls }]) => calls === 0);
    if (!oldest) throw new AppError('RATE_LIMITED', 'Too many MCP calls are under way. Try again.');
    this.endSoon(...oldest);
  }

  private endSoon(key: string, session: Session): void {
    this.chores.start('MCP session end', () => this.end(key, session));
  }

  private async end(key: string, session: Session): Promise<void> {
    if (this.open.get(key) !== session) return;
    this.open.delete(key);
    clearTimeout(session.idle);
    session.stopAnswering();
    session.stopListening();
    await Promise.allSettled([session.connection.then((connection) => connection.close())]);
  }
}
