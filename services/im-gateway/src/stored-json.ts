import type { z } from 'zod';

/** Chats' words are kept as JSON in text columns, since PostgreSQL's JSON types refuse NUL. */
export function readJson<Value>(schema: z.ZodType<Value>, stored: string | null): Value | null {
  return stored === null ? null : schema.parse(JSON.parse(stored));
}
