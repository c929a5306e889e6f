import { Duplex } from 'node:stream';

export const Frame = { control: 0, data: 1, end: 2, ack: 3, reset: 4 } as const;
export type SendFrame = (kind: number, payload?: Buffer) => void;

const WINDOW_BYTES = 256 * 1024;
const ACK_BYTES = WINDOW_BYTES / 4;
/** A window, and a full pipe that a process left at its exit, with room to spare. */
const MAX_UNREAD_BYTES = 4 * 2 ** 20;

/** One of a wire's streams. Each side sends only a window ahead of what the other has taken. */
export class WireStream extends Duplex {
  readonly #send: SendFrame;
  #unackedBytes = 0;
  #owedBytes = 0;
  #blockedWrite: (() => void) | undefined;
  #dropsInput = false;

  constructor(send: SendFrame) {
    super();
    this.#send = send;
  }

  receive(kind: number, payload: Buffer): void {
    if (kind === Frame.end) this.push(null);
    else if (kind === Frame.ack) this.#acknowledged(payload.readUInt32BE());
    else {
      if (this.readableLength > MAX_UNREAD_BYTES) throw new Error('A stream ignored its window.');
      this.#owedBytes += payload.length;
      if (this.push(payload)) this.#acknowledge();
    }
  }

  /** For when the other side has gone: writes succeed from now on, and go nowhere. */
  dropInput(): void {
    this.#dropsInput = true;
    this.#acknowledged(this.#unackedBytes);
  }

  override _read(): void {
    this.#acknowledge();
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    if (this.#dropsInput) return done();
    this.#send(Frame.data, chunk);
    this.#unackedBytes += chunk.length;
    if (this.#unackedBytes < WINDOW_BYTES) done();
    else this.#blockedWrite = done;
  }

  override _final(done: () => void): void {
    this.#send(Frame.end);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    // The other side stops reading, and still passes on what it was sent.
    this.#send(Frame.reset);
    done(error);
  }

  #acknowledge(): void {
    if (this.#owedBytes < ACK_BYTES) return;
    const count = Buffer.alloc(4);
    count.writeUInt32BE(this.#owedBytes);
    this.#owedBytes = 0;
    this.#send(Frame.ack, count);
  }

  #acknowledged(bytes: number): void {
    this.#unackedBytes -= bytes;
    if (this.#unackedBytes >= WINDOW_BYTES) return;
    const done = this.#blockedWrite;
    this.#blockedWrite = undefined;
    done?.();
  }
}
