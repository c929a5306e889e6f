import type { Msg } from '@nats-io/transport-node';
import { type Actor, AppError, type LongCall, runStopped } from '#libs/contracts';
import type { Bus } from './bus.ts';
import { LiveOutput } from './live-output.ts';

const BEAT_MS = 1000;
/** How long a handler has to wind up once it is told to. */
const GRACE_MS = 5000;
/** A Stop can overtake a call that is still on its way here. */
const REMEMBER_STOP_MS = 60_000;

type Asked = { msg: Msg; actor: Actor | undefined; longMs: number };
type Running = { run: Actor['run']; end(reason: AppError): void };

const stopped = () => new AppError('CONFLICT', 'The run was stopped.');

/** The long calls that a service is answering: it keeps their callers waiting, and ends them. */
export class LongCalls {
  readonly #bus: Bus;
  readonly #running = new Set<Running>();
  readonly #stoppedFences = new Map<string, number>();

  constructor(bus: Bus) {
    this.#bus = bus;
    bus.listen(runStopped, '*', ({ runId, fence }) => {
      this.#stoppedFences.set(runId, fence);
      setTimeout(() => this.#stoppedFences.delete(runId), REMEMBER_STOP_MS).unref();
      for (const call of this.#running) if (this.#wasStopped(call.run)) call.end(stopped());
    });
  }

  async run({ msg, actor, longMs }: Asked, work: (call: LongCall) => Promise<unknown>) {
    const run = actor?.run;
    if (this.#wasStopped(run)) throw stopped();
    const controller = new AbortController();
    const abandoned = Promise.withResolvers<never>();
    let grace: NodeJS.Timeout | undefined;
    const end = (reason: AppError) => {
      controller.abort(reason);
      grace ??= setTimeout(() => abandoned.reject(this.#unanswered(reason)), GRACE_MS);
    };
    const output = new LiveOutput(this.#bus, run);
    const endsAt = Date.now() + longMs;
    const beats = setInterval(() => {
      if (Date.now() > endsAt) end(new AppError('TOO_LARGE', `It took over ${longMs / 1000} s.`));
      if (this.#bus.nats.isClosed() || this.#bus.nats.isDraining()) return;
      msg.respond();
      output.send();
    }, BEAT_MS);
    const call = { run, end };
    this.#running.add(call);
    try {
      const working = work({ signal: controller.signal, print: output.print });
      return await Promise.race([working, abandoned.promise]);
    } finally {
      this.#running.delete(call);
      clearInterval(beats);
      clearTimeout(grace);
      output.close();
    }
  }

  close(): void {
    for (const call of this.#running) {
      call.end(new AppError('UNAVAILABLE', 'Rookery is restarting. Try again in a moment.'));
    }
  }

  #wasStopped(run: Actor['run']): boolean {
    return run !== undefined && run.fence <= (this.#stoppedFences.get(run.id) ?? -1);
  }

  /** A handler that has not wound up may still act, so its caller must not be told that it failed. */
  #unanswered(reason: AppError): AppError {
    return new AppError('UNAVAILABLE', reason.message);
  }
}
