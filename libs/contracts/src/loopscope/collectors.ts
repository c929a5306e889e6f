import { z } from 'zod';
import { byId, id, instant, line, nothing } from '../fields.ts';
import { anonymousOperation, operation } from '../operation.ts';

/** Both as sent and once unzipped. */
export const MAX_OTLP_BYTES = 8 * 2 ** 20;

export const collectorToken = z.object({
  id,
  name: z.string(),
  userId: id,
  shared: z.boolean(),
  createdAt: instant,
});
export type CollectorToken = z.infer<typeof collectorToken>;

export const createCollectorToken = operation({
  subject: 'loopscope.collector.create',
  input: z.object({ name: line(100), shared: z.boolean().nullish() }),
  output: z.object({ secret: z.string(), token: collectorToken }),
});

export const listCollectorTokens = operation({
  subject: 'loopscope.collector.list',
  input: z.object({}),
  output: z.array(collectorToken),
});

export const revokeCollectorToken = operation({
  subject: 'loopscope.collector.revoke',
  input: byId,
  output: nothing,
});

const secret = z.string().max(200);

/** Null unless the token is good and its maker is still in the team, and no viewer. */
export const checkCollectorToken = anonymousOperation({
  subject: 'loopscope.collector.check',
  input: z.object({ secret }),
  output: byId.nullable(),
});

/** Takes an OTLP request in base64, and gives OTLP's answer in the same form. */
export const collectSpans = anonymousOperation({
  subject: 'loopscope.collector.collect',
  input: z.object({
    secret,
    format: z.enum(['json', 'protobuf']),
    gzip: z.boolean(),
    body: z.string(),
  }),
  output: z.string(),
});
