import { z } from 'zod';
import type { FakeMessage, FakeTool, RequestView } from './request.ts';

const TOOL_NAME = /^[a-zA-Z_][\w-]{0,63}$/;
const LONE_SURROGATE =
  /(?<!\\)(?:\\\\)*\\u(?:d[89ab][\da-f]{2}(?!\\ud[c-f])|(?<!\\ud[89ab][\da-f]{2}\\u)d[c-f])/i;
const MAX_CACHE_MARKS = 4;

export class Refusal extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(message: string, status = 400, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export function refuseIf(condition: unknown, message: string): void {
  if (condition) throw new Refusal(message);
}

export function parseBody<T>(schema: z.ZodType<T>, body: unknown): T {
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new Refusal(`Invalid request: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export function readJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal(`${what} is not valid JSON.`);
  }
}

export const anyObject = z.custom<Record<string, unknown>>(isRecord, 'Expected an object');
export const filledText = z.string().regex(/\S/, 'Text must not be empty');
export const cacheControl = z.object({ type: z.literal('ephemeral') }).optional();

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What at least one real provider refuses, on whichever wire. */
export function checkRequest(view: RequestView, raw: string): void {
  refuseIf(raw.includes('\\ud') && LONE_SURROGATE.test(raw), 'The body holds a lone surrogate.');
  const marks = view.blocks.reduce((sum, block) => sum + block.marks, 0);
  refuseIf(marks > MAX_CACHE_MARKS, `A maximum of 4 blocks with cache_control may be provided.`);
  refuseIf(view.messages[0]?.role !== 'user', 'The first message must be from the user.');
  refuseIf(view.messages.at(-1)?.role === 'assistant', 'The last message is from the assistant.');
  checkHistory(view.messages);
}

function checkHistory(messages: FakeMessage[]): void {
  const ids = new Set<string>();
  const unanswered = new Set<string>();
  const checkAnswered = () => {
    if (unanswered.size > 0) throw new Refusal(`Calls without a result: ${[...unanswered].join()}`);
  };
  for (const message of messages) {
    if (message.role === 'tool') {
      refuseIf(!unanswered.delete(message.callId), `Result without a call: ${message.callId}`);
      continue;
    }
    checkAnswered();
    const others = message.role === 'user' ? message.images : message.calls;
    refuseIf(others.length === 0 && !message.text.trim(), `A ${message.role} message is empty.`);
    for (const call of message.role === 'assistant' ? message.calls : []) {
      refuseIf(ids.has(call.id), `Duplicate call id: ${call.id}`);
      refuseIf(!TOOL_NAME.test(call.name), `Invalid tool name in a call: ${call.name}`);
      const what = `The arguments of ${call.id}`;
      refuseIf(!isRecord(readJson(call.arguments, what)), `${what} must be a JSON object.`);
      ids.add(call.id);
      unanswered.add(call.id);
    }
  }
  checkAnswered();
}

/** With `typed`, Kimi's demands on schemas apply too. */
export function checkTools(tools: FakeTool[], typed: boolean): void {
  refuseIf(
    new Set(tools.map(({ name }) => name)).size < tools.length,
    'Tool names must be unique.',
  );
  for (const { name, inputSchema } of tools) {
    refuseIf(!TOOL_NAME.test(name), `Invalid tool name: ${name}`);
    const union = ['oneOf', 'anyOf', 'allOf', 'enum', 'not'].some((key) => key in inputSchema);
    refuseIf(union || inputSchema.type !== 'object', `${name}: the root must be a plain object.`);
    checkSchema(inputSchema, name, typed);
  }
}

function checkSchema(schema: unknown, path: string, typed: boolean): void {
  if (!isRecord(schema)) return refuseIf(typed, `${path}: a schema must be an object.`);
  const { type, anyOf, items, required = [] } = schema;
  const properties = isRecord(schema.properties) ? schema.properties : {};
  refuseIf(type === 'array' && !isRecord(items), `${path}: array schema missing items.`);
  refuseIf(typeof schema.exclusiveMinimum === 'boolean', `${path}: use draft 2020-12.`);
  refuseIf(!Array.isArray(required), `${path}: required must be a list.`);
  if (typed) {
    refuseIf(type && anyOf, `${path}: type must not stand beside anyOf.`);
    refuseIf(schema.$ref ? schema.description : !type && !anyOf, `${path}: type is not defined.`);
    const undefinedName = [required].flat().some((name) => !(String(name) in properties));
    refuseIf(undefinedName, `${path}: a required property is not defined.`);
  }
  const children = {
    ...properties,
    ...Object.fromEntries([anyOf ?? [], items ?? []].flat().entries()),
  };
  for (const [key, child] of Object.entries(children)) checkSchema(child, `${path}.${key}`, typed);
}
