import type { Command } from './supervise.ts';

export interface ServerOptions {
  /** Holds this server's data, password and log. The caller sees to it that it has one user. */
  folder: string;
  /** For tests: gives up surviving a power cut for speed. */
  throwAway?: boolean;
  /** Told when the server has died and is being started again. */
  onRestart?: (message: string) => void;
}

export interface Instance extends ServerOptions {
  password: string;
}

export interface RunningServer {
  /** Includes the password. */
  url: string;
  stop: () => Promise<void>;
}

/** What it takes to run a server in Docker. Paths are the container's. */
export interface ContainerPlan {
  image: string;
  port: number;
  command: string[];
  /** Files to put in the container, by path. They keep passwords out of process arguments. */
  files: Record<string, string>;
  env?: Record<string, string>;
  /** Succeeds once the server is ready. For an image that prints the ready text too early. */
  readyCommand?: string;
}

/** Makes the folder ready for a start on this port, and gives the command that starts it. */
export type NativePlan = (port: number) => Promise<Command>;

/** How to get and run one kind of server. */
export interface ServerKind {
  label: string;
  /** The setting that names an existing server instead. */
  setting: string;
  /** What to install, other than Docker, so that `native` works. */
  advice: string;
  /** What the server prints once it takes connections. */
  readyText: string;
  stopSignal: NodeJS.Signals;
  url(password: string, address: string): string;
  /** Gets the program. Undefined when this machine has no way to. */
  native(instance: Instance): Promise<NativePlan | undefined>;
  container(instance: Instance): Promise<ContainerPlan>;
}

/** Where a container sees the `data` folder inside the server's folder. */
export const CONTAINER_DATA = '/rookery/data';
