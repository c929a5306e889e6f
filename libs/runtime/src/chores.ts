import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from './log.ts';
import { withTraceparent } from './tracing.ts';

/** Work that nobody waits for. A failure is logged, and the service's stop waits for it to end. */
export class Chores {
  readonly #log: Log;
  readonly #stopping = new AbortController();
  readonly #running = new Set<Promise<void>>();

  constructor(log: Log) {
    this.#log = log;
  }

  /** Aborts when the service begins to stop. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Starts work now, outside the caller's trace. */
  start(name: string, work: () => Promise<unknown>): void {
    const running = withTraceparent(undefined, () => this.#attempt(name, work));
    this.#running.add(running);
    void running.finally(() => this.#running.delete(running));
  }

  /** Does work now, then again `pauseMs` after each time that it ends. Every replica does it. */
  every(name: string, pauseMs: number, work: () => Promise<unknown>): void {
    this.start(name, async () => {
      while (!this.signal.aborted) {
        await this.#attempt(name, work);
        await sleep(pauseMs, undefined, { signal: this.signal });
      }
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  async #attempt(name: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (err) {
      if (!this.signal.aborted) this.#log.warn({ err, chore: name }, 'background work failed');
    }
  }
}
