import { AIMessageChunk, type BaseMessageChunk } from '@langchain/core/messages';
import { z } from 'zod';
import type { ToolCall } from '../chat-model.ts';
import type { Settings } from '../endpoint.ts';
import { parseEvent } from '../event-stream.ts';
import { overflow } from '../failures.ts';
import type { ReplyBuilder } from '../reply-builder.ts';
import { replaySchema } from './messages.ts';

const piece = z.string().default('');
const partsSchema = z.array(
  z.object({
    index: z.number(),
    type: z.string(),
    id: piece,
    name: piece,
    text: piece,
    thinking: piece,
    signature: piece,
    data: piece,
    input: piece,
  }),
);

type Part = z.infer<typeof partsSchema>[number];

/** Reads LangChain's chunks one by one. Merging them would repair cut-off tool arguments. */
export class AnthropicReader {
  readonly #settings: Settings;
  readonly #reply: ReplyBuilder;
  readonly #blocks = new Map<number, Part & { call?: ToolCall }>();

  constructor(settings: Settings, reply: ReplyBuilder) {
    this.#settings = settings;
    this.#reply = reply;
    reply.replay = () => {
      // A thinking block that was cut off has no signature, and cannot go back.
      const blocks = replaySchema.safeParse([...this.#blocks.values()]).data;
      return blocks?.some(({ type }) => type.endsWith('thinking')) ? { data: blocks } : undefined;
    };
  }

  read(chunk: BaseMessageChunk): void {
    // LangChain flattens the content when the request has neither tools nor thinking.
    if (typeof chunk.content === 'string') this.#reply.addText(chunk.content);
    else for (const part of parseEvent(this.#settings, partsSchema, chunk.content)) this.#add(part);

    const usage = AIMessageChunk.isInstance(chunk) ? chunk.usage_metadata : undefined;
    if (usage) {
      this.#reply.usage = {
        inputTokens: usage.input_tokens,
        cachedTokens: usage.input_token_details?.cache_read,
        cacheWriteTokens: usage.input_token_details?.cache_creation,
        outputTokens: usage.output_tokens,
      };
    }
    const reason = chunk.additional_kwargs.stop_reason;
    if (reason === 'model_context_window_exceeded') throw overflow(this.#settings);
    if (reason === 'max_tokens') this.#reply.finish = 'length';
    else if (reason) this.#reply.finish = reason === 'refusal' ? 'filtered' : 'stop';
  }

  #add(part: Part): void {
    const reply = this.#reply;
    reply.addText(part.text);
    reply.addReasoning(part.thinking);
    const block = this.#blocks.get(part.index);
    if (!block) {
      const call = part.type === 'tool_use' ? reply.openCall(part.id, part.name) : undefined;
      this.#blocks.set(part.index, { ...part, call });
      return;
    }
    block.text += part.text;
    block.thinking += part.thinking;
    block.signature += part.signature;
    if (block.call) reply.addArguments(block.call, part.input);
  }
}
