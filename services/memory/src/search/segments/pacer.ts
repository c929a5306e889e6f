import { setImmediate as breathe } from 'node:timers/promises';

const SLICE_MS = 4;

/** Lets long work share the process with requests. */
export class Pacer {
  private untilMs = performance.now() + SLICE_MS;

  get isDue(): boolean {
    return performance.now() > this.untilMs;
  }

  async pause(): Promise<void> {
    await breathe();
    this.untilMs = performance.now() + SLICE_MS;
  }
}
