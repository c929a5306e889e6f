import { randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { must } from './loopback.ts';

export type QqEvent = { id: string; t: string; d: unknown };
type Sent = QqEvent & { s: number; confirm: () => void };
type Session = { id: string; seq: number; unconfirmed: Sent[]; isKnown: boolean };

const INTENTS = (1 << 25) | (1 << 26);

/**
 * QQ's socket. After each event it asks for a heartbeat, whose number tells what the bot has kept.
 * What it has not kept comes again only if it resumes.
 */
export class FakeQqGateway {
  heartbeatMs = 45_000;
  /** Each `identify` and `resume` that was accepted. */
  readonly greetings: string[] = [];
  readonly #sockets: WebSocketServer;
  readonly #queued: (QqEvent & { confirm: () => void })[] = [];
  #session: Session | undefined;
  #live: WebSocket | undefined;
  readonly #isToken: (token: string) => boolean;

  constructor(server: Server, isToken: (token: string) => boolean, violations: string[]) {
    this.#isToken = isToken;
    this.#sockets = new WebSocketServer({ server, path: '/websocket' });
    this.#sockets.on('connection', (socket) => {
      socket.on('error', () => socket.terminate());
      socket.on('message', (data: Buffer) => {
        try {
          this.#hear(socket, JSON.parse(data.toString()));
        } catch (error) {
          violations.push(`gateway: ${(error as Error).message}`);
          socket.close(4002);
        }
      });
      send(socket, { op: 10, d: { heartbeat_interval: this.heartbeatMs } });
    });
  }

  get connections(): number {
    return this.#sockets.clients.size;
  }

  deliver(event: QqEvent): Promise<void> {
    return new Promise((confirm) => {
      this.#queued.push({ ...event, confirm });
      this.#flush();
    });
  }

  /** With no code, as when the network fails. */
  drop(code?: number): void {
    for (const socket of this.#sockets.clients) {
      if (code) socket.close(code);
      else socket.terminate();
    }
  }

  askToReconnect(): void {
    if (this.#live) send(this.#live, { op: 7 });
  }

  forgetSession(): void {
    this.#session = undefined;
  }

  /** The connection stays open, but nothing more is read or answered on it. */
  goSilent(): void {
    this.#live?.pause();
    this.#live = undefined;
  }

  #hear(socket: WebSocket, { op, d }: any): void {
    if (op === 1) {
      send(socket, { op: 11 });
      if (socket === this.#live && d !== null) this.#confirm(d);
      return this.#flush();
    }
    must(op === 2 || op === 6, `No such op: ${op}`);
    if (!this.#isToken(d.token)) return socket.close(4004);
    if (op === 2) this.#identify(socket, d);
    else this.#resume(socket, d);
  }

  #identify(socket: WebSocket, { intents, shard }: any): void {
    must(intents === INTENTS && String(shard) === '0,1', 'The intents or the shard are wrong');
    const lost = this.#session?.unconfirmed.filter(({ t }) => t !== 'READY' && t !== 'RESUMED');
    const id = randomUUID();
    this.#session = { id, seq: 0, unconfirmed: [], isKnown: false };
    must(!lost?.length, 'A new session was started, which loses the events of the old one');
    this.greetings.push('identify');
    this.#live = socket;
    this.#dispatch({ id: '', t: 'READY', d: { session_id: id, user: { username: 'Rook' } } });
  }

  #resume(socket: WebSocket, { session_id, seq }: any): void {
    const session = this.#session;
    if (!session || session.id !== session_id) return send(socket, { op: 9, d: false });
    this.greetings.push('resume');
    this.#live = socket;
    this.#confirm(seq);
    for (const event of session.unconfirmed) send(socket, { op: 0, ...event });
    this.#dispatch({ id: '', t: 'RESUMED', d: '' });
  }

  #confirm(seq: number): void {
    const session = this.#session;
    if (!session) return;
    must(seq <= session.seq, 'The number is past what was sent');
    for (const event of session.unconfirmed) if (event.s <= seq) event.confirm();
    session.unconfirmed = session.unconfirmed.filter(({ s }) => s > seq);
    session.isKnown = true;
  }

  #flush(): void {
    if (!this.#session?.isKnown || !this.#live || this.#live.readyState !== this.#live.OPEN) return;
    for (const event of this.#queued.splice(0)) this.#dispatch(event);
  }

  #dispatch(event: QqEvent & { confirm?: () => void }): void {
    must(this.#session && this.#live, 'There is no session');
    const sent = { confirm: () => {}, ...event, s: ++this.#session.seq };
    this.#session.unconfirmed.push(sent);
    send(this.#live, { op: 0, ...sent });
    send(this.#live, { op: 1 });
  }
}

function send(socket: WebSocket, frame: object): void {
  socket.send(JSON.stringify(frame));
}
