import {
  hasCode,
  readSandboxProcess,
  resizeSandboxProcess,
  type SandboxEvent,
  stopSandboxProcess,
  writeSandboxProcess,
} from '#libs/contracts';
import type { Bus } from '#libs/runtime';

const WRITE_BYTES = 256 * 1024;
const LOST: SandboxEvent = {
  type: 'exit',
  reason: 'lost',
  exitCode: 137,
  message: 'The sandbox service restarted, which ended the command.',
};

export type ProcessEvent =
  | Exclude<SandboxEvent, { base64: string }>
  | { type: 'stdout' | 'stderr'; bytes: Buffer };

/** A process in a sandbox. Any replica that knows its id can write to it, and one reads it. */
export class SandboxProcess {
  readonly id: string;
  readonly #bus: Bus;
  #written: Promise<unknown> = Promise.resolve();

  constructor(bus: Bus, id: string) {
    this.#bus = bus;
    this.id = id;
  }

  /** Ends after the exit. Leaving early stops the process, as does a minute without reading. */
  async *events(): AsyncGenerator<ProcessEvent> {
    let ended = false;
    try {
      while (!ended) {
        for (const event of await this.#read()) {
          ended = event.type === 'exit';
          yield 'base64' in event
            ? { type: event.type, bytes: Buffer.from(event.base64, 'base64') }
            : event;
        }
      }
    } finally {
      if (!ended) this.abandon();
    }
  }

  /** Writes arrive in the order of the calls. With `end`, standard input is then closed. */
  write(data: string | Uint8Array, { end = false } = {}): Promise<void> {
    const written = this.#written.then(() => this.#send(Buffer.from(data), end));
    this.#written = Promise.allSettled([written]);
    return written;
  }

  async resize(size: { columns: number; rows: number }): Promise<void> {
    await this.#bus.call(resizeSandboxProcess, { processId: this.id, ...size });
  }

  async stop(): Promise<void> {
    await this.#bus.call(stopSandboxProcess, { processId: this.id });
  }

  /** Stops it without waiting. If the call fails, sandboxd is gone or will miss the reader. */
  abandon(): void {
    void Promise.allSettled([this.stop()]);
  }

  async #read(): Promise<SandboxEvent[]> {
    try {
      return await this.#bus.call(readSandboxProcess, { processId: this.id });
    } catch (error) {
      if (hasCode(error, 'NOT_FOUND')) return [LOST];
      throw error;
    }
  }

  async #send(bytes: Buffer, end: boolean): Promise<void> {
    let start = 0;
    do {
      const base64 = bytes.toString('base64', start, start + WRITE_BYTES);
      start += WRITE_BYTES;
      const input = { processId: this.id, base64, end: end && start >= bytes.length };
      await this.#bus.call(writeSandboxProcess, input);
    } while (start < bytes.length);
  }
}
