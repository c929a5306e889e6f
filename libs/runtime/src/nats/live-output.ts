import { type Actor, runFrames } from '#libs/contracts';
import type { Bus } from './bus.ts';

const BATCH_MS = 100;
const TAIL_LENGTH = 4000;

/**
 * Shows a run's followers the end of what a tool call has printed. Each frame holds the whole
 * tail, so one that is lost or was sent before a follower came is made good by the next.
 */
export class LiveOutput {
  readonly #bus: Bus;
  #run: Actor['run'];
  #tail = '';
  #batch: NodeJS.Timeout | undefined;

  constructor(bus: Bus, run: Actor['run']) {
    this.#bus = bus;
    this.#run = run;
  }

  readonly print = (text: string): void => {
    this.#tail = (this.#tail + text).slice(-TAIL_LENGTH);
    this.#batch ??= setTimeout(() => {
      this.#batch = undefined;
      this.send();
    }, BATCH_MS);
  };

  send(): void {
    const [round, call] = this.#run?.toolCallId?.split('.').map(Number) ?? [];
    if (!this.#run || round === undefined || call === undefined || this.#tail === '') return;
    const text = this.#tail.toWellFormed();
    this.#bus.signal(runFrames, this.#run.id, { kind: 'output', round, call, text });
  }

  close(): void {
    clearTimeout(this.#batch);
    this.#run = undefined;
  }
}
