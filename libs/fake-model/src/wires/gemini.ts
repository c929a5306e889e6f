import { z } from 'zod';
import { toBlock } from '../prefix.ts';
import type { FakeMessage, FakeRequest, RequestView } from '../request.ts';
import { anyObject, filledText, parseBody, Refusal, refuseIf } from '../rules.ts';
import { dataEvent, type Encoder, sign, type Wire } from './wire.ts';

const PATH = /^\/v1\/models\/([^/:]+):streamGenerateContent\?alt=sse$/;
const STATUSES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
};

const partSchema = z.strictObject({
  text: filledText.optional(),
  thoughtSignature: z.string().optional(),
  inlineData: z
    .object({ mimeType: z.enum(['image/png', 'image/jpeg', 'image/webp']), data: filledText })
    .optional(),
  functionCall: z.strictObject({ id: z.string(), name: z.string(), args: anyObject }).optional(),
  functionResponse: z
    .strictObject({ id: z.string(), name: z.string(), response: anyObject })
    .optional(),
});
const parts = z.array(partSchema).min(1);
const declaration = z.strictObject({
  name: z.string(),
  description: z.string(),
  parametersJsonSchema: anyObject,
});
const bodySchema = z.strictObject({
  generationConfig: anyObject.optional(),
  systemInstruction: z.object({ parts }).optional(),
  tools: z.array(z.object({ functionDeclarations: z.array(declaration).min(1) })).default([]),
  contents: z.array(z.strictObject({ role: z.enum(['user', 'model']), parts })).min(1),
});

type Part = z.infer<typeof partSchema>;

export const geminiWire: Wire = {
  name: 'gemini',
  path: PATH,
  callIdPrefix: 'fn_',
  apiKey: (headers) => headers['x-goog-api-key'],
  wrongKey: () => new Refusal('API key not valid. Please pass a valid API key.'),
  tooLong: (tokens, limit) =>
    new Refusal(
      `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${limit}).`,
    ),
  errorBody,
  read: (body, { path }) => read(body, PATH.exec(path)?.[1] ?? ''),
  encoder,
};

/** The first call of a turn must carry its signature, or Google's stand-in for one. */
export function checkCallSignature(
  model: string,
  name: string,
  signature: string | undefined,
): void {
  const valid = signature === sign(model, name) || signature === 'skip_thought_signature_validator';
  refuseIf(!valid && /^gemini-[3-9]/.test(model), 'Function call is missing a thought_signature.');
}

function errorBody({ status, message }: Refusal) {
  return { error: { code: status, message, status: STATUSES[status] ?? 'UNAVAILABLE' } };
}

function read(sent: unknown, model: string): RequestView {
  const body = parseBody(bodySchema, sent);
  const tools = body.tools
    .flatMap((tool) => tool.functionDeclarations)
    .map(({ parametersJsonSchema: inputSchema, ...tool }) => ({ ...tool, inputSchema }));
  const system = textOf(body.systemInstruction?.parts ?? []);
  const blocks = [toBlock(tools), toBlock(system)];
  const messages = body.contents.flatMap((content, index) => {
    const asked = body.contents[index - 1]?.parts.flatMap((part) => part.functionCall?.name ?? []);
    const answered = content.parts.flatMap((part) => part.functionResponse?.name ?? []);
    refuseIf(
      (asked ?? []).join() !== answered.join(),
      'Function responses must match the calls before them.',
    );
    const neutral =
      content.role === 'user' ? fromUser(content.parts) : [fromModel(content.parts, model)];
    blocks.push(toBlock(content, neutral.at(-1)));
    return neutral;
  });
  return { model, stream: true, system, tools, messages, blocks };
}

function textOf(content: Part[]): string {
  return content.map(({ text = '' }) => text).join('');
}

function fromUser(content: Part[]): FakeMessage[] {
  const results = content.flatMap((part) => part.functionResponse ?? []);
  if (results.length > 0) {
    refuseIf(results.length < content.length, 'A function response turn may hold nothing else.');
    return results.map(({ id, response }) => ({
      role: 'tool',
      callId: id,
      text: String(response.output ?? response.error),
    }));
  }
  const images = content
    .flatMap((part) => part.inlineData ?? [])
    .map(({ mimeType, data }) => ({ mediaType: mimeType, base64: data }));
  return [{ role: 'user', text: textOf(content), images }];
}

function fromModel(content: Part[], model: string): FakeMessage {
  const first = content.find((part) => part.functionCall);
  if (first?.functionCall)
    checkCallSignature(model, first.functionCall.name, first.thoughtSignature);
  const calls = content
    .flatMap((part) => part.functionCall ?? [])
    .map(({ args, ...call }) => ({ ...call, arguments: JSON.stringify(args) }));
  return { role: 'assistant', text: textOf(content), reasoning: undefined, calls };
}

function encoder({ model }: FakeRequest): Encoder {
  const chunk = (part: object, finishReason?: string, usageMetadata?: object | null) =>
    dataEvent({
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason, index: 0 }],
      usageMetadata: usageMetadata ?? undefined,
      modelVersion: model,
    });
  let malformed = false;
  return {
    start: () => '',
    reasoning: (text) => chunk({ text, thought: true }),
    text: (text) => chunk({ text }),
    call({ id, name, arguments: text }, index) {
      const thoughtSignature = index === 0 ? sign(model, name) : undefined;
      try {
        const args: unknown = JSON.parse(text || '{}');
        return chunk({ functionCall: { id, name, args }, thoughtSignature });
      } catch {
        // Gemini parses arguments itself, and withholds a call whose arguments are broken.
        malformed = true;
        return '';
      }
    },
    finish({ finish, usage }) {
      const reasons = {
        stop: malformed ? 'MALFORMED_FUNCTION_CALL' : 'STOP',
        length: 'MAX_TOKENS',
        filtered: 'SAFETY',
      };
      const counts = usage && {
        promptTokenCount: usage.inputTokens,
        cachedContentTokenCount: usage.cachedTokens,
        candidatesTokenCount: usage.outputTokens,
      };
      return chunk({ text: '' }, reasons[finish], counts);
    },
    error: (message) => dataEvent(errorBody(new Refusal(message, 503))),
  };
}
