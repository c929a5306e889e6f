import type { SandboxExit } from '#libs/contracts';
import type { WireStream } from '../wire/stream.ts';
import type { Wire } from '../wire/wire.ts';

const KILL_PATIENCE_MS = 15_000;

export type Ending = Pick<SandboxExit, 'reason' | 'exitCode'>;
export type TerminalSize = { columns: number; rows: number };
export type CommandRequest = {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  terminal?: TerminalSize;
};

export const KILLED = 137;

/** A process that a supervisor runs. Its streams end after it does, whatever ended it. */
export class Command {
  /** Its standard input and output. */
  readonly io: WireStream;
  readonly stderr: WireStream;
  readonly #ending = Promise.withResolvers<Ending>();
  readonly ended = this.#ending.promise;
  readonly #id: number;
  readonly #wire: Wire;
  readonly #giveUp: () => void;
  #killTimer: NodeJS.Timeout | undefined;
  #hasEnded = false;

  /** `giveUp` ends the whole sandbox, for when its supervisor no longer obeys. */
  constructor(wire: Wire, id: number, request: CommandRequest, giveUp: () => void) {
    this.#wire = wire;
    this.#id = id;
    this.#giveUp = giveUp;
    this.io = wire.open(id);
    this.stderr = wire.open(id + 1);
    wire.tell({ type: 'start', id, ...request });
    this.stderr.end();
  }

  resize(size: TerminalSize): void {
    this.#wire.tell({ type: 'resize', id: this.#id, ...size });
  }

  kill(): void {
    if (this.#hasEnded || this.#killTimer) return;
    this.#wire.tell({ type: 'kill', id: this.#id });
    this.#killTimer = setTimeout(this.#giveUp, KILL_PATIENCE_MS);
  }

  settle(ending: Ending): void {
    this.#hasEnded = true;
    clearTimeout(this.#killTimer);
    this.io.dropInput();
    this.io.push(null);
    this.stderr.push(null);
    this.#ending.resolve(ending);
  }

  /** Kills it if it still runs, and frees its streams. */
  [Symbol.dispose](): void {
    this.kill();
    void this.ended.then(() => [this.io.destroy(), this.stderr.destroy()]);
  }
}
