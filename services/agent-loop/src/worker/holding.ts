import type { Draft } from '../log/run-signals.ts';
import type { ClaimedRun } from './claims.ts';
import type { DraftStream } from './draft-stream.ts';
import { RunLost } from './held-log.ts';

/** The service is stopping. The run goes back to the queue for another worker. */
export class ShuttingDown extends Error {}

/** A run that this worker has claimed, as the rest of the service can reach it. */
export class Holding {
  readonly run: ClaimedRun;
  stream: DraftStream | undefined;
  readonly #controller = new AbortController();

  constructor(run: ClaimedRun) {
    this.run = run;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  abort(reason: unknown): void {
    this.#controller.abort(reason);
  }

  hear(message: 'peek' | 'stop'): Draft | null {
    const draft = this.stream?.draft() ?? null;
    if (message === 'stop') this.abort(new RunLost());
    return draft;
  }
}
