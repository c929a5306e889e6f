import type { Readable } from 'node:stream';
import type { SandboxEvent } from '#libs/contracts';

const WAIT_MS = 2000;
const FULL_BYTES = 256 * 1024;
const FULL_EVENTS = 2000;

/** A process's events until they are read. While it is full, the process's output waits. */
export class Mailbox {
  #events: SandboxEvent[] = [];
  #bytes = 0;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;
  readonly #paused = new Set<Readable>();

  put(event: SandboxEvent): void {
    this.#events.push(event);
    this.#wake?.();
  }

  putOutput(type: 'stdout' | 'stderr', bytes: Buffer, source: Readable): void {
    this.#bytes += bytes.length;
    if (this.#bytes >= FULL_BYTES || this.#events.length >= FULL_EVENTS) {
      this.#paused.add(source.pause());
    }
    this.put({ type, base64: bytes.toString('base64') });
  }

  fail(error: unknown): void {
    this.#failure = { error };
    this.#wake?.();
  }

  async take(): Promise<SandboxEvent[]> {
    if (this.#events.length === 0 && !this.#failure) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, WAIT_MS);
      this.#wake = resolve;
      await promise;
      clearTimeout(timer);
    }
    if (this.#failure) throw this.#failure.error;
    return this.empty();
  }

  empty(): SandboxEvent[] {
    const events = this.#events;
    this.#events = [];
    this.#bytes = 0;
    for (const source of this.#paused) source.resume();
    this.#paused.clear();
    return events;
  }
}
