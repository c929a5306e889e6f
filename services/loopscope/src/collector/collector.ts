import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AppError, type collectSpans, type Input, MAX_OTLP_BYTES, spanKeys } from '#libs/contracts';
import { Exporter } from '../otlp/exporter.ts';
import { decode, encode } from '../otlp/protobuf.ts';
import { readSpans } from '../otlp/read-spans.ts';
import { limitValues } from '../otlp/value-limit.ts';
import type { ServiceSpan } from '../spans/packing.ts';
import { SpanStore } from '../spans/span-store.ts';
import { Summariser } from '../traces/summariser.ts';
import { ownedId, type Owner } from '../traces/summary.ts';
import { CollectorTokens } from './collector-tokens.ts';

type Request = Input<typeof collectSpans>;

const tooLarge = z.object({ code: z.literal('ERR_BUFFER_TOO_LARGE') });

/** Each trace is packed and unpacked by itself, and the process answers nobody meanwhile. */
const TRACES_AT_ONCE = 500;

const REJECTED =
  'A span needs a 16-byte trace id, an 8-byte span id and a start time. In JSON, ids are hex.';

/** Takes outside agents' spans. They are stored and listed by the time that it answers. */
@Injectable()
export class Collector {
  constructor(
    private readonly tokens: CollectorTokens,
    private readonly store: SpanStore,
    private readonly summariser: Summariser,
    private readonly exporter: Exporter,
  ) {}

  async collect(request: Request): Promise<string> {
    const owner = await this.tokens.find(request.secret);
    if (!owner) throw new AppError('UNAUTHENTICATED', 'This collector token was revoked.');
    const { spans: sent, rejected } = await read(request);
    const traces = [...Map.groupBy(sent, ({ traceId }) => traceId)];
    while (traces.length > 0) await this.keep(owner, traces.splice(0, TRACES_AT_ONCE));
    const answer =
      rejected > 0
        ? { partialSuccess: { rejectedSpans: String(rejected), errorMessage: REJECTED } }
        : {};
    const bytes =
      request.format === 'json'
        ? Buffer.from(JSON.stringify(answer))
        : await encode('Response', answer);
    return Buffer.from(bytes).toString('base64');
  }

  private async keep(owner: Owner, sent: [id: string, spans: ServiceSpan[]][]): Promise<void> {
    const traces = sent.map(([id, own]) => adopt(owner, id, own));
    const spans = traces.flatMap((trace) => trace.spans);
    await this.store.store(spans);
    await this.summariser.outside(
      owner,
      traces.map(({ traceId }) => traceId),
    );
    await this.exporter.queue(spans);
  }
}

async function read({ body, gzip, format }: Request) {
  const sent = Buffer.from(body, 'base64');
  const bytes = gzip ? await unzip(sent) : sent;
  try {
    return format === 'json'
      ? await readSpans(limitValues(JSON.parse(new TextDecoder().decode(bytes))), 'hex')
      : await readSpans(await decode('Request', bytes), 'base64');
  } catch (cause) {
    if (cause instanceof AppError) throw cause;
    throw new AppError('INVALID', `This is not an OTLP trace request in ${format}.`, { cause });
  }
}

function unzip(bytes: Buffer): Promise<Buffer> {
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_OTLP_BYTES }).catch((cause: unknown) => {
    throw tooLarge.safeParse(cause).success
      ? new AppError(
          'TOO_LARGE',
          `A request can unzip to at most ${MAX_OTLP_BYTES / 2 ** 20} MB. Send smaller batches.`,
        )
      : new AppError('INVALID', 'The body is not valid gzip.', { cause });
  });
}

/** Moves a trace's spans to its owner's id, and lets none of them pass as part of a run. */
function adopt(owner: Owner, sentId: string, sent: ServiceSpan[]) {
  const traceId = ownedId(owner, sentId);
  const marks = { [spanKeys.teamId]: owner.teamId, 'rookery.sent_trace_id': sentId };
  const ids = new Set<string | null>(sent.map(({ id }) => id));
  const spans = sent.map((span) => {
    const own = Object.entries(span.attributes).filter(([key]) => !key.startsWith('rookery.'));
    return {
      ...span,
      traceId,
      attributes: { ...Object.fromEntries(own), ...(!ids.has(span.parentId) && marks) },
    };
  });
  return { traceId, spans };
}
