import { hash } from 'node:crypto';
import { type Actor, AppError } from '#libs/contracts';
import type { Tool } from '../registry/registry.ts';

/** A call whose input is valid. */
export type ToolCall = { tool: Tool; actor: Actor; input: unknown; key: string | undefined };

/** The same for two calls only if one agent, in one run, gives one tool the same input. */
export function requestOf({ tool, actor, input }: ToolCall): string {
  const parts = [actor.agentId, actor.run?.id, tool.name, tool.operation.input.parse(input)];
  return hash('sha256', JSON.stringify(parts), 'base64url');
}

export function requireSameRequest(stored: { request: string }, call: ToolCall): void {
  if (stored.request === requestOf(call)) return;
  throw new AppError('CONFLICT', 'This idempotency key was used for a different request.');
}
