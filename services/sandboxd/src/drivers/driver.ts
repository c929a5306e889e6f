import type { Readable, Writable } from 'node:stream';
import type { Limits } from '../limits.ts';

/** The user and group that everything in a sandbox runs as. */
export const SANDBOX_UID = 1000;

export type BoxSpec = {
  /** The kept folder to put at /workspace. With null, an empty one of `limits.diskBytes`. */
  folder: string | null;
  /** It needs a browser. A driver whose image always has one can ignore this. */
  browser?: boolean;
  /** Runs as process 1, with the programs' own PATH and nothing of sandboxd's environment. */
  command: string[];
  limits: Limits;
};

/** One isolated process. It ends, with all below it, when its input closes. */
export type Box = {
  input: Writable;
  output: Readable;
  /** The end of its standard error. */
  errors(): string;
  /** Resolves when nothing in it runs. Safe to repeat. */
  destroy(): Promise<void>;
};

/**
 * Isolation and nothing else: not root, a read-only system, only a loopback network, and /tmp and
 * /dev/shm in memory. Commands, files and the proxy all travel over the box's input and output, so a
 * driver need share no disk or network with its boxes.
 */
export interface Driver {
  readonly name: 'docker' | 'bubblewrap';
  /** Whether it applies the hard limits itself. If not, the supervisor sets what a user can. */
  readonly hasCgroup: boolean;
  /** Gets the programs, if this is their first use. */
  prepare(onProgress: (message: string) => void): Promise<void>;
  /** The same for a browser, where the programs do not include one. */
  prepareBrowser?(onProgress: (message: string) => void): Promise<void>;
  start(spec: BoxSpec): Promise<Box>;
  /** No box is using it. Safe to repeat. */
  removeFolder(folder: string): Promise<void>;
}
