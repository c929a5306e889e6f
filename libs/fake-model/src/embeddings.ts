import { hash } from 'node:crypto';
import { z } from 'zod';
import { Refusal, refuseIf } from './rules.ts';

/** OpenAI's limits, with a token as four bytes. */
const MAX_INPUTS = 2048;
const MAX_INPUT_TOKENS = 8192;

const text = z.string().min(1);
const request = z.strictObject({
  model: text,
  input: z.union([text, z.array(text).min(1).max(MAX_INPUTS)]),
  encoding_format: z.literal('float').optional(),
});

export type EmbeddingOptions = {
  /** 384 by default. */
  dimensions?: number;
  /** Words that mean the same as another, such as `{ automobile: 'car' }`. */
  synonyms?: Record<string, string>;
  /** Runs before each answer. It can hold the answer back, or refuse it by throwing. */
  before?: (request: { model: string; input: string[] }) => unknown;
};

/** Each word points its own way, and another way in each model. A text is the sum of its words. */
export async function answerEmbeddings(body: unknown, options: EmbeddingOptions = {}) {
  const { dimensions = 384, synonyms = {}, before } = options;
  const parsed = request.safeParse(body);
  if (!parsed.success) throw new Refusal(z.prettifyError(parsed.error));
  const { model } = parsed.data;
  const input = [parsed.data.input].flat();
  const counts = input.map((each) => Math.ceil(Buffer.byteLength(each) / 4));
  refuseIf(
    Math.max(...counts) > MAX_INPUT_TOKENS,
    `This model's maximum context length is ${MAX_INPUT_TOKENS} tokens.`,
  );
  await before?.({ model, input });
  const meanings = new Map(Object.entries(synonyms));
  const data = input.map((each, index) => {
    const words = each.toLowerCase().match(/\p{sc=Han}|\w+/gu) ?? [each];
    const embedding = Array.from({ length: dimensions }, () => 0);
    for (const word of words) {
      const bytes = hash('sha256', `${model} ${meanings.get(word) ?? word}`, 'buffer');
      for (let at = 0; at < bytes.length; at += 4) {
        const place = bytes.readUInt16LE(at) % dimensions;
        embedding[place] = (embedding[place] ?? 0) + (bytes.readInt8(at + 2) < 0 ? -1 : 1);
      }
    }
    return { object: 'embedding', index, embedding };
  });
  const tokens = counts.reduce((sum, count) => sum + count);
  return { object: 'list', model, data, usage: { prompt_tokens: tokens, total_tokens: tokens } };
}
