import { z } from 'zod';
import { AppError } from './errors.ts';

const MAX_PAGE_SIZE = 500;

/** Spread into the input of every list. A larger `first` gets a full page and a cursor. */
export const pageInput = {
  first: z
    .int()
    .min(0)
    .nullish()
    .transform((first) => Math.min(first ?? 50, MAX_PAGE_SIZE)),
  after: z.string().max(2000).nullish(),
};

export function page<Node extends z.ZodType>(node: Node) {
  return z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    totalCount: z.int(),
  });
}

/** Cuts a page from `first + 1` rows. `keyOf` gives the sort key that `readCursor` reads back. */
export function toPage<Row>(rows: Row[], first: number, keyOf: (row: Row) => unknown) {
  const nodes = rows.slice(0, first);
  const last = nodes.at(-1);
  const endCursor =
    last === undefined ? null : Buffer.from(JSON.stringify(keyOf(last))).toString('base64url');
  return { nodes, pageInfo: { hasNextPage: rows.length > first, endCursor } };
}

export function readCursor<Key>(after: string | null | undefined, key: z.ZodType<Key>): Key | null {
  if (!after) return null;
  try {
    return key.parse(JSON.parse(Buffer.from(after, 'base64url').toString()));
  } catch (cause) {
    throw new AppError('INVALID', 'after: Expected an endCursor from this list.', { cause });
  }
}
