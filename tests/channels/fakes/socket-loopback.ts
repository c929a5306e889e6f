import { type WebSocket, WebSocketServer } from 'ws';
import { Loopback } from './loopback.ts';

const RESEND_MS = 3000;

type Delivery = { frames: (string | Uint8Array)[]; confirm: () => void; sentAt?: number };

/** A fake platform that pushes its events down a WebSocket, each until it is acknowledged. */
export abstract class SocketLoopback extends Loopback {
  readonly #sockets = new WebSocketServer({ server: this.server });
  readonly #ready = new Set<WebSocket>();
  readonly #waiting = new Map<string, Delivery>();
  readonly #resending = setInterval(() => this.#flush(), RESEND_MS / 4).unref();

  constructor() {
    super();
    this.#sockets.on('connection', (socket, request) => {
      socket.on('error', () => {});
      socket.on('close', () => this.#ready.delete(socket));
      socket.on('message', (data) => this.#checked(() => this.onFrame(socket, data as Buffer)));
      this.#checked(() => this.onOpen(socket, new URL(request.url ?? '', this.url)));
    });
  }

  protected abstract onOpen(socket: WebSocket, url: URL): void;
  protected abstract onFrame(socket: WebSocket, data: Buffer): void;

  get socketUrl(): string {
    return this.url.replace('http', 'ws');
  }

  connections(): number {
    return this.#ready.size;
  }

  override dropConnections(): void {
    this.#ready.clear();
    for (const socket of this.#sockets.clients) socket.terminate();
    super.dropConnections();
  }

  override async stop(): Promise<void> {
    clearInterval(this.#resending);
    await super.stop();
  }

  /** Sends again, at once, all that has not been acknowledged. */
  redeliver(): void {
    for (const delivery of this.#waiting.values()) delivery.sentAt = undefined;
    this.#flush();
  }

  protected get readySockets(): WebSocket[] {
    return [...this.#ready];
  }

  protected markReady(socket: WebSocket): void {
    if (this.#ready.has(socket)) return;
    this.#ready.add(socket);
    this.redeliver();
  }

  protected deliver(key: string, ...frames: Delivery['frames']): Promise<void> {
    return new Promise((confirm) => {
      this.#waiting.set(key, { frames, confirm });
      this.#flush();
    });
  }

  protected acknowledge(key: string): void {
    this.#waiting.get(key)?.confirm();
    this.#waiting.delete(key);
  }

  /** For a platform that does not wait for an acknowledgement. */
  protected onSent?(socket: WebSocket, key: string): void;

  protected takeDelivery(key: string): () => void {
    const { confirm } = this.#waiting.get(key)!;
    this.#waiting.delete(key);
    return confirm;
  }

  #flush(): void {
    const socket = this.readySockets.at(-1);
    if (!socket) return;
    for (const [key, delivery] of this.#waiting) {
      if (delivery.sentAt && Date.now() - delivery.sentAt < RESEND_MS) continue;
      delivery.sentAt = Date.now();
      for (const frame of delivery.frames) socket.send(frame);
      this.onSent?.(socket, key);
    }
  }

  #checked(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.violations.push(`socket: ${(error as Error).message}`);
    }
  }
}
