import { z } from 'zod';
import { AppError } from '#libs/contracts';
import type { ToolCall } from '#libs/models';

/** With brief schemas, the model reaches every workspace tool through this one. */
export const WRAPPER_TOOL = 'tool_call';

const MAX_NESTING = 64;

export const wrappedCall = z.object({
  name: z.string(),
  input: z.record(z.string(), z.unknown()).default({}),
});

/** The call that a `tool_call` stands for. Any other call, or a broken one, stays as it is. */
export function unwrapCall(call: ToolCall): ToolCall {
  if (call.name !== WRAPPER_TOOL) return call;
  try {
    const { name, input } = wrappedCall.parse(parseArguments(call));
    return { id: call.id, name, arguments: JSON.stringify(input) };
  } catch {
    return call;
  }
}

/** Strict, so that arguments which were cut off are never taken for whole ones. */
export function parseArguments(call: ToolCall): unknown {
  let input: unknown;
  try {
    input = JSON.parse(call.arguments);
  } catch (cause) {
    const message = `The arguments are not valid JSON (${String(cause)}), so the call did not run.`;
    throw new AppError('INVALID', message, { cause });
  }
  if (nestsDeeperThan(input, MAX_NESTING)) {
    throw new AppError('TOO_LARGE', `The arguments nest more than ${MAX_NESTING} levels deep.`);
  }
  return input;
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1));
}
