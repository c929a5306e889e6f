import { z } from 'zod';
import type { ObjectSchema } from './declarations.ts';

const file = z.object({ format: z.literal('file') });
const fileField = z.union([file, z.object({ items: file })]);

/** Replaces each value whose schema has `format: file`: a top-level field, or the items of one. */
export async function mapFiles(
  { properties = {} }: ObjectSchema,
  value: Record<string, unknown>,
  replace: (given: string) => Promise<unknown>,
): Promise<Record<string, unknown>> {
  const mapped = { ...value };
  for (const [name, given] of Object.entries(value)) {
    if (!fileField.safeParse(properties[name]).success) continue;
    const replaced: unknown[] = [];
    for (const each of [given].flat()) {
      replaced.push(typeof each === 'string' ? await replace(each) : each);
    }
    mapped[name] = Array.isArray(given) ? replaced : replaced[0];
  }
  return mapped;
}
