import { z } from 'zod';
import type { Adapter } from '../adapters/adapter.ts';

const commandName = z.enum(['link', 'new', 'stop', 'undo', 'agent', 'help']);
export type Command = { name: z.infer<typeof commandName>; argument: string };

const TAKE_ARGUMENTS = new Set(['link', 'agent']);

const NAMED = new RegExp(`(?<=[\\s\`])/(?=(?:${commandName.options.join('|')})\\b)`, 'g');

/** Writes the commands in the bot's own words as that platform's people must type them. */
export const withCommandsOf = ({ commandPrefix = '/' }: Adapter, text: string) =>
  text.replaceAll(NAMED, commandPrefix);

/** Null for anything else that starts with a slash, such as a path, which is for the agent. */
export function parseCommand(text: string): Command | null {
  // A Chinese keyboard types full-width slashes, spaces and letters.
  const typed = text.trim().slice(0, 200).normalize('NFKC');
  const [, word, argument = ''] = /^\/([a-z]+)(?:@\w+)?(?:\s+(.*))?$/is.exec(typed) ?? [];
  // Telegram sends /start when a chat is first opened.
  const name = commandName.safeParse(word?.toLowerCase().replace(/^start$/, 'help')).data;
  return name && (!argument || TAKE_ARGUMENTS.has(name)) ? { name, argument } : null;
}
