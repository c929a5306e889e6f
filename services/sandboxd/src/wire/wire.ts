import type { Readable, Writable } from 'node:stream';
import { z } from 'zod';
import { Frame, WireStream } from './stream.ts';

const HEADER_BYTES = 9;
const MAX_PAYLOAD_BYTES = 64 * 1024;
const MAX_STREAMS = 1000;

const report = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('tunnel'), id: z.uint32() }),
  z.object({
    type: z.literal('exit'),
    id: z.uint32(),
    exitCode: z.int(),
    limit: z.enum(['memory', 'processes', 'disk']).nullable(),
  }),
]);
export type Report = z.infer<typeof report>;

/**
 * Many byte streams over a supervisor's standard input and output. supervisor/wire.py is the other
 * end. It shares a sandbox with untrusted code, so what it sends is checked and bounded.
 */
export class Wire {
  readonly #input: Writable;
  readonly #streams = new Map<number, WireStream>();

  constructor(input: Writable) {
    this.#input = input;
  }

  tell(message: object): void {
    this.#send(Frame.control, 0, Buffer.from(JSON.stringify(message)));
  }

  open(id: number): WireStream {
    if (this.#streams.size >= MAX_STREAMS) throw new Error('A sandbox has too many streams.');
    const stream = new WireStream((kind, payload) => this.#send(kind, id, payload));
    this.#streams.set(id, stream);
    // Its user hears of a failure through `close`, and may have stopped listening for errors.
    return stream.on('error', () => {}).once('close', () => this.#streams.delete(id));
  }

  /** Resolves when the supervisor has gone, and rejects if it breaks the protocol. */
  async listen(output: Readable, hear: (report: Report) => void): Promise<void> {
    const chunks: AsyncIterable<Buffer> = output;
    let held = Buffer.alloc(0);
    for await (const chunk of chunks) {
      held = Buffer.concat([held, chunk]);
      while (held.length >= HEADER_BYTES) {
        const length = held.readUInt32BE(5);
        if (length > MAX_PAYLOAD_BYTES) throw new Error('A frame is too large.');
        if (held.length < HEADER_BYTES + length) break;
        const [kind, id] = [held.readUInt8(0), held.readUInt32BE(1)];
        const payload = held.subarray(HEADER_BYTES, HEADER_BYTES + length);
        held = held.subarray(HEADER_BYTES + length);
        if (kind === Frame.control) hear(report.parse(JSON.parse(payload.toString())));
        else this.#streams.get(id)?.receive(kind, payload);
      }
    }
  }

  #send(kind: number, id: number, payload: Buffer = Buffer.alloc(0)): void {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt8(kind, 0);
    header.writeUInt32BE(id, 1);
    header.writeUInt32BE(payload.length, 5);
    if (this.#input.writable) this.#input.write(Buffer.concat([header, payload]));
  }
}
