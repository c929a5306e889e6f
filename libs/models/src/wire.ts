import type { Outbound } from '#libs/outbound';
import type { Settings } from './endpoint.ts';
import type { Prompt } from './prompt.ts';
import type { ReplyBuilder } from './reply-builder.ts';

export type Attempt = {
  settings: Settings;
  outbound: Pick<Outbound, 'request'>;
  signal: AbortSignal;
};

/** One API format: it sends the prompt, and writes the answer into `reply` as it arrives. */
export type Wire = (attempt: Attempt, prompt: Prompt, reply: ReplyBuilder) => Promise<void>;
