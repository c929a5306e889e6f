import { Injectable } from '@nestjs/common';
import { type Actor, AppError, hasCode, type LongCall, noteOutsideContent } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { type RunOptions, Sandbox } from '#libs/sandbox';
import { Folders, type Seat } from './folders.ts';

const REPLACED =
  'Someone has joined who may not see the earlier working folder, so this is a new, empty one.';

export type SandboxCall = LongCall & { actor: Actor };
export type Entered = { sandbox: Sandbox; seat: Seat; options: RunOptions };

/** Does a tool's work in its caller's sandbox. */
@Injectable()
export class Sandboxes {
  constructor(
    private readonly folders: Folders,
    private readonly bus: Bus,
  ) {}

  async within<Result extends object>(
    { actor, signal, print }: SandboxCall,
    work: (entered: Entered) => Promise<Result>,
  ): Promise<Result & { note?: string }> {
    const seat = await this.folders.seatOf(actor);
    const folder = await this.folders.workingFolder(seat);
    // Another conversation may have put anything there.
    if (seat.own.projectId && actor.run)
      await this.bus.call(noteOutsideContent, { named: [] }, { actor });
    const sandbox = new Sandbox(this.bus, { key: `shell-${seat.own.id}`, folder });
    const options = { signal, onProgress: (message: string) => print(`${message}\n`) };
    const result = await work({ sandbox, seat, options }).catch(explain);
    return seat.isReplacement ? { ...result, note: REPLACED } : result;
  }
}

/** The gate would send an UNAVAILABLE call again, and nobody would read what to install. */
function explain(cause: unknown): never {
  if (!hasCode(cause, 'UNAVAILABLE')) throw cause;
  throw new AppError('CONFLICT', `The sandbox did not finish this. ${cause.message}`, { cause });
}
