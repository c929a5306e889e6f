import { streamEvents } from '../event-stream.ts';
import type { Wire } from '../wire.ts';
import { chatMessages } from './chat-messages.ts';
import { ChatReader } from './chat-reader.ts';
import { openAiPost } from './post.ts';

export const chatWire: Wire = async (attempt, prompt, reply) => {
  const { settings } = attempt;
  const tools = prompt.tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
  const post = openAiPost(settings, prompt, '/chat/completions', {
    stream_options: { include_usage: true },
    [settings.preset.outputLimitField ?? 'max_tokens']: settings.maxOutputTokens,
    // Several servers refuse an empty list.
    ...(tools.length > 0 && { parallel_tool_calls: settings.preset.asksForParallelCalls, tools }),
    messages: chatMessages(prompt, settings),
  });
  const reader = new ChatReader(settings, reply);
  await streamEvents(attempt, post, (event) => {
    reader.read(event);
    return false;
  });
};
