import { type JSONRPCMessage, ReadBuffer, type Transport } from '@modelcontextprotocol/client';
import { serializeMessage } from '@modelcontextprotocol/client';
import type { SandboxCommand } from '#libs/contracts';
import type { ProcessEvent, Sandbox, SandboxProcess } from '#libs/sandbox';

const DAY_MS = 86_400_000;
/** Longer than any secret, so that one is still whole when the end is redacted and shown. */
const KEPT_LOG_LENGTH = 20_000;

/** MCP over the standard streams of a process in a sandbox. */
export class SandboxTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of the server's standard error, and how it ended. */
  log = '';
  readonly #sandbox: Sandbox;
  readonly #command: SandboxCommand;
  readonly #refused: Set<string>;
  readonly #lines = new ReadBuffer();
  #process: SandboxProcess | undefined;

  /** Each host that the proxy turns away is added to `refused`. */
  constructor(sandbox: Sandbox, command: SandboxCommand, refused: Set<string>) {
    this.#sandbox = sandbox;
    this.#command = command;
    this.#refused = refused;
  }

  async start(): Promise<void> {
    const lasting = { interactive: true, timeoutMs: DAY_MS, maxOutputBytes: null };
    this.#process = await this.#sandbox.start({ ...this.#command, ...lasting });
    void this.#follow(this.#process);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.#process?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#process?.abandon();
  }

  async #follow(process: SandboxProcess): Promise<void> {
    try {
      for await (const event of process.events()) this.#take(event);
    } catch (error) {
      this.#note(`\n${String(error)}`);
    }
    this.onclose?.();
  }

  #take(event: ProcessEvent): void {
    if (event.type === 'stdout') this.#deliver(event.bytes);
    else if (event.type === 'stderr') this.#note(event.bytes.toString());
    else if (event.type === 'refused') this.#refused.add(hostOf(event));
    else if (event.type === 'exit') {
      this.#note(`\n${event.message ?? `It ended with code ${event.exitCode}.`}`);
    }
  }

  #deliver(bytes: Buffer): void {
    this.#lines.append(bytes);
    for (;;) {
      try {
        const message = this.#lines.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (cause) {
        this.onerror?.(new Error('The server wrote a line that is no message.', { cause }));
      }
    }
  }

  #note(text: string): void {
    this.log = (this.log + text).slice(-KEPT_LOG_LENGTH);
  }
}

function hostOf({ host, port }: { host: string; port: number }): string {
  return port === 80 || port === 443 ? host : `${host}:${port}`;
}
