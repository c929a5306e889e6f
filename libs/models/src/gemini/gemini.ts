import { z } from 'zod';
import { type Settings, urlFor } from '../endpoint.ts';
import { parseEvent, streamEvents } from '../event-stream.ts';
import { brokenStream } from '../failures.ts';
import type { JsonObject } from '../json.ts';
import type { AssistantTurn, Prompt, Turn } from '../prompt.ts';
import type { ReplyBuilder } from '../reply-builder.ts';
import type { Wire } from '../wire.ts';
import { standInSignature } from './signatures.ts';

const partSchema = z.object({
  text: z.string().default(''),
  thought: z.boolean().optional(),
  thoughtSignature: z.string().optional(),
  functionCall: z
    .object({ id: z.string().default(''), name: z.string(), args: z.unknown().optional() })
    .optional(),
});
const count = z.int().nonnegative().default(0);
const chunkSchema = z.object({
  candidates: z
    .array(
      z.object({
        content: z.object({ parts: z.array(partSchema).optional() }).optional(),
        finishReason: z.string().optional(),
      }),
    )
    .optional(),
  promptFeedback: z.object({ blockReason: z.string().optional() }).optional(),
  usageMetadata: z
    .object({
      promptTokenCount: count,
      cachedContentTokenCount: count,
      candidatesTokenCount: count,
      thoughtsTokenCount: count,
    })
    .optional(),
});

/** The signatures that came with the text and with each call. */
const replaySchema = z.object({
  text: z.string().optional(),
  calls: z.array(z.string().nullable()),
});
type Signatures = z.infer<typeof replaySchema>;

const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE|ESCALATION|MODEL_ARMOR/;
// With these the answer is withheld, so only another attempt can help.
const FAILED = new Set([
  'MALFORMED_FUNCTION_CALL',
  'MALFORMED_RESPONSE',
  'UNEXPECTED_TOOL_CALL',
  'MISSING_THOUGHT_SIGNATURE',
  'OTHER',
]);

export const geminiWire: Wire = async (attempt, prompt, reply) => {
  const { settings } = attempt;
  const model = settings.model.replace(/^models\//, '');
  const url = urlFor(settings, `/models/${encodeURIComponent(model)}:streamGenerateContent`);
  url.searchParams.set('alt', 'sse');
  const body = JSON.stringify(requestBody(prompt, settings, model));
  const signatures: Signatures = { calls: [] };
  reply.replay = () =>
    signatures.text || signatures.calls.some(Boolean)
      ? { data: signatures, portable: true }
      : undefined;
  await streamEvents(
    attempt,
    { url, headers: { 'x-goog-api-key': settings.apiKey }, body },
    (event) => {
      readChunk(settings, event, reply, signatures);
      return false;
    },
  );
};

function requestBody({ system, tools, turns }: Prompt, settings: Settings, model: string) {
  const functionDeclarations = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: inputSchema,
  }));
  return {
    generationConfig: {
      temperature: settings.temperature,
      maxOutputTokens: settings.maxOutputTokens,
      thinkingConfig: settings.preset.thinks?.test(model) ? { includeThoughts: true } : undefined,
    },
    tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
    systemInstruction: system ? { parts: [{ text: system }] } : undefined,
    contents: turns.map((turn) => toContent(turn, model)),
  };
}

function toContent(turn: Turn, model: string): JsonObject {
  if (turn.role === 'assistant') return { role: 'model', parts: modelParts(turn, model) };
  if (turn.role === 'user') {
    const images = turn.images.map((image) => ({
      inlineData: { mimeType: image.mediaType, data: image.base64 },
    }));
    return { role: 'user', parts: [...images, { text: turn.text }] };
  }
  const parts = turn.results.map(({ id, name, text, isError }) => ({
    functionResponse: { id, name, response: isError ? { error: text } : { output: text } },
  }));
  return { role: 'user', parts };
}

function modelParts(turn: AssistantTurn, model: string): JsonObject[] {
  const signatures = turn.replay ? replaySchema.safeParse(turn.replay).data : undefined;
  const calls = turn.calls.map(({ id, name, input }, index) => ({
    functionCall: { id, name, args: input },
    thoughtSignature: signatures?.calls[index] ?? standInSignature(model, index),
  }));
  return turn.text ? [{ text: turn.text, thoughtSignature: signatures?.text }, ...calls] : calls;
}

function readChunk(
  settings: Settings,
  event: JsonObject,
  reply: ReplyBuilder,
  signatures: Signatures,
) {
  const {
    candidates,
    promptFeedback,
    usageMetadata: usage,
  } = parseEvent(settings, chunkSchema, event);
  for (const { functionCall: call, ...part } of candidates?.[0]?.content?.parts ?? []) {
    if (call) {
      reply.addArguments(reply.openCall(call.id, call.name), JSON.stringify(call.args ?? {}));
      signatures.calls.push(part.thoughtSignature ?? null);
    } else if (part.thought) reply.addReasoning(part.text);
    else {
      reply.addText(part.text);
      signatures.text = part.thoughtSignature ?? signatures.text;
    }
  }
  if (usage?.promptTokenCount) {
    reply.usage = {
      inputTokens: usage.promptTokenCount,
      cachedTokens: usage.cachedContentTokenCount,
      outputTokens: usage.candidatesTokenCount + usage.thoughtsTokenCount,
    };
  }
  const reason = candidates?.[0]?.finishReason ?? '';
  if (FAILED.has(reason)) throw brokenStream(settings, `ended with ${reason}`);
  if (promptFeedback?.blockReason || FILTERED.test(reason)) reply.finish = 'filtered';
  else if (reason === 'MAX_TOKENS' || reason === 'CONTINUATION') reply.finish = 'length';
  else if (reason) reply.finish = 'stop';
}
