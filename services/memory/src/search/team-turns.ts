import type { Chores } from '#libs/runtime';

/** Does one kind of work for each team, one step at a time within this process. */
export class TeamTurns {
  private readonly waiting = new Map<string, PromiseWithResolvers<void> | null>();

  /** `step` says whether there is more to do. */
  constructor(
    private readonly name: string,
    private readonly chores: Chores,
    private readonly step: (teamId: string) => Promise<boolean>,
  ) {}

  /** Resolves when a step that began after this call has ended, well or not. */
  wake(teamId: string): Promise<void> {
    const isIdle = !this.waiting.has(teamId);
    const turn = this.waiting.get(teamId) ?? Promise.withResolvers<void>();
    this.waiting.set(teamId, turn);
    if (isIdle) this.chores.start(this.name, () => this.work(teamId));
    return turn.promise;
  }

  private async work(teamId: string): Promise<void> {
    try {
      for (let more = true; (more || this.waiting.get(teamId)) && !this.chores.signal.aborted;) {
        const turn = this.waiting.get(teamId);
        this.waiting.set(teamId, null);
        more = await this.step(teamId).finally(() => turn?.resolve());
      }
    } finally {
      this.waiting.get(teamId)?.resolve();
      this.waiting.delete(teamId);
    }
  }
}
