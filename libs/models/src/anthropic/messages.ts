import { AIMessage, type BaseMessage, HumanMessage, SystemMessage } from '@langchain/core/messages';
import { z } from 'zod';
import { type AssistantTurn, type Prompt, type Turn, turnsToMark } from '../prompt.ts';

type Block = { type: string; [field: string]: unknown };

/** The answer's blocks in order. A call's content is taken from the stored call. */
export const replaySchema = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string().min(1) }),
    z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('tool_use') }),
  ]),
);

const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;

/** Content goes as Anthropic's own blocks, since `ToolMessage` loses error flags and cache marks. */
export function toMessages({ system, turns }: Prompt): BaseMessage[] {
  const marks = turnsToMark(turns);
  const messages = turns.map((turn, index) => {
    if (turn.role === 'assistant') return new AIMessage({ content: assistantBlocks(turn) });
    const content = userBlocks(turn);
    if (marks.includes(index)) Object.assign(content.at(-1) ?? {}, CACHE_MARK);
    return new HumanMessage({ content });
  });
  if (!system) return messages;
  return [
    new SystemMessage({ content: [{ type: 'text', text: system, ...CACHE_MARK }] }),
    ...messages,
  ];
}

function userBlocks(turn: Exclude<Turn, AssistantTurn>): Block[] {
  if (turn.role === 'results') {
    return turn.results.map(({ id, text, isError }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: text,
      is_error: isError,
    }));
  }
  const images = turn.images.map(({ mediaType, base64 }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  }));
  return [...images, { type: 'text', text: turn.text }];
}

function assistantBlocks(turn: AssistantTurn): Block[] {
  const calls = turn.calls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input }));
  const blocks = turn.replay ? replaySchema.safeParse(turn.replay).data : undefined;
  if (blocks?.filter(({ type }) => type === 'tool_use').length !== calls.length) {
    return turn.text ? [{ type: 'text', text: turn.text }, ...calls] : calls;
  }
  return blocks
    .filter((block) => block.type !== 'text' || block.text.trim())
    .map((block) => (block.type === 'tool_use' ? (calls.shift() ?? block) : block));
}
