import { accessChanged, type Actor } from '#libs/contracts';
import type { Bus } from '#libs/runtime';

/** Catches expiry, and any signal that was lost. */
const RECHECK_MS = 60_000;

type Watch = {
  bus: Bus;
  authenticate(): Promise<Actor | null>;
  /** `unknown` when workspace could not say whether the session goes on. */
  onEnd(reason: 'ended' | 'unknown'): void;
};

/** Keeps a long-lived connection's actor up to date, without a call for each event. */
export class WatchedSession {
  readonly #watch: Watch;
  readonly #stops: (() => void)[];
  #actor: Actor | null;
  #checked: Promise<void> = Promise.resolve();

  constructor(actor: Actor, watch: Watch) {
    this.#actor = actor;
    this.#watch = watch;
    const recheck = () => (this.#checked = this.#checked.then(() => this.#check()));
    const timer = setInterval(() => void recheck(), RECHECK_MS);
    this.#stops = [
      watch.bus.listen(accessChanged, actor.userId, () => void recheck()),
      watch.bus.onReconnect(() => void recheck()),
      () => clearInterval(timer),
    ];
    // The session may have ended before the listener was in place.
    void recheck();
  }

  /** As of the last check. Null once the session is over. */
  get actor(): Actor | null {
    return this.#actor;
  }

  /** Waits for any check that is under way, so that nothing is sent after a session has ended. */
  async confirm(): Promise<Actor | null> {
    await this.#checked;
    return this.#actor;
  }

  stop(): void {
    for (const stop of this.#stops) stop();
  }

  async #check(): Promise<void> {
    if (!this.#actor) return;
    try {
      this.#actor = await this.#watch.authenticate();
      if (!this.#actor) this.#watch.onEnd('ended');
    } catch {
      this.#actor = null;
      this.#watch.onEnd('unknown');
    }
  }
}
