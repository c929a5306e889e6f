import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { StringDecoder } from 'node:string_decoder';
import {
  closeSandbox,
  copyIntoSandbox,
  copyOutOfSandbox,
  readSandboxFile,
  type SandboxCommand,
  type SandboxExit,
  type SandboxRef,
  setSandboxHosts,
  startSandboxProcess,
  writeSandboxFile,
} from '#libs/contracts';
import type { Bus } from '#libs/runtime';
import { SandboxProcess } from './sandbox-process.ts';

export type RunOptions = {
  stdin?: string | Uint8Array;
  /** Kills the command, which then ends as `stopped`. */
  signal?: AbortSignal;
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void;
  onProgress?(message: string): void;
};

export type CommandResult = SandboxExit & {
  stdout: string;
  stderr: string;
  /** What the proxy turned away meanwhile, each once. */
  refused: { host: string; port: number }[];
};

/** The client for one of sandboxd's sandboxes, which starts when it is first used. */
export class Sandbox implements AsyncDisposable {
  readonly ref: SandboxRef;
  readonly #bus: Bus;

  constructor(bus: Bus, ref: SandboxRef) {
    this.#bus = bus;
    this.ref = ref;
  }

  /** An empty sandbox that nothing else shares. Close it, and its files go too. */
  static oneOff(bus: Bus): Sandbox {
    return new Sandbox(bus, { key: `once-${randomUUID()}`, folder: null });
  }

  /** For a long-lived process, give `interactive` or `terminal`, `timeoutMs` and `maxOutputBytes`. */
  async start(command: SandboxCommand): Promise<SandboxProcess> {
    const input = { ...command, sandbox: this.ref };
    const { processId } = await this.#bus.call(startSandboxProcess, input);
    return new SandboxProcess(this.#bus, processId);
  }

  /** Runs a command to its end. Rejects with UNAVAILABLE, saying what to install, with no driver. */
  async run(command: SandboxCommand, options: RunOptions = {}): Promise<CommandResult> {
    const { stdin, signal } = options;
    signal?.throwIfAborted();
    const process = await this.start({ ...command, interactive: stdin !== undefined });
    const stopping = signal && addAbortListener(signal, () => process.abandon());
    // A command need not read its input, and its exit says how it went.
    if (stdin !== undefined) void Promise.allSettled([process.write(stdin, { end: true })]);
    try {
      return await collect(process, options);
    } finally {
      stopping?.[Symbol.dispose]();
    }
  }

  /** File calls also start the sandbox, but cannot show the progress of a first use. */
  async prepare(options: Pick<RunOptions, 'signal' | 'onProgress'>): Promise<void> {
    await this.run({ command: ['true'] }, options);
  }

  async setHosts(hosts: string[]): Promise<void> {
    await this.#bus.call(setSandboxHosts, { sandbox: this.ref, hosts });
  }

  async copyIn(path: string, blobKey: string): Promise<void> {
    await this.#bus.call(copyIntoSandbox, { sandbox: this.ref, path, blobKey });
  }

  copyOut(path: string, maxBytes: number): Promise<{ blobKey: string; sizeBytes: number }> {
    return this.#bus.call(copyOutOfSandbox, { sandbox: this.ref, path, maxBytes });
  }

  async writeFile(path: string, content: string | Uint8Array): Promise<void> {
    const base64 = Buffer.from(content).toString('base64');
    await this.#bus.call(writeSandboxFile, { sandbox: this.ref, path, base64 });
  }

  async readFile(path: string, maxBytes?: number): Promise<Buffer> {
    const { base64 } = await this.#bus.call(readSandboxFile, { sandbox: this.ref, path, maxBytes });
    return Buffer.from(base64, 'base64');
  }

  async close(): Promise<void> {
    await this.#bus.call(closeSandbox, { sandbox: this.ref });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

async function collect(process: SandboxProcess, options: RunOptions): Promise<CommandResult> {
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  const output = { stdout: '', stderr: '' };
  const refused: CommandResult['refused'] = [];
  for await (const event of process.events()) {
    if (event.type === 'exit') {
      const { reason, exitCode, message } = event;
      return { reason, exitCode, message, ...output, refused };
    }
    if (event.type === 'progress') options.onProgress?.(event.message);
    else if (event.type === 'refused') refused.push({ host: event.host, port: event.port });
    else {
      const text = decoders[event.type].write(event.bytes);
      output[event.type] += text;
      options.onOutput?.(text, event.type);
    }
  }
  throw new Error('A process ended without an exit.');
}
