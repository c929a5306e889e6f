import type { Chores } from '#libs/runtime';

/** Runs one piece of work at a time for each key, and once more if it was asked for meanwhile. */
export class Lanes {
  readonly #chores: Chores;
  readonly #wanted = new Map<string, boolean>();

  constructor(chores: Chores) {
    this.#chores = chores;
  }

  wake(key: string, work: () => Promise<void>): void {
    const isRunning = this.#wanted.has(key);
    this.#wanted.set(key, true);
    if (isRunning) return;
    this.#chores.start(key, async () => {
      try {
        while (this.#wanted.get(key)) {
          this.#wanted.set(key, false);
          await work();
        }
      } finally {
        this.#wanted.delete(key);
      }
    });
  }
}
