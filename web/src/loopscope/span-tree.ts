import type { SpanFragment } from '../generated/graphql.ts';

export interface SpanRow extends SpanFragment {
  depth: number;
  hasChildren: boolean;
}

/**
 * Spans in tree order. One whose parent is missing is a root, and so is the first of a cycle. It
 * does not recurse, since an outside trace can be of any depth.
 */
export function spanTree(spans: SpanFragment[]): SpanRow[] {
  const ids = new Set<string | null>(spans.map(({ id }) => id));
  const childrenOf = Map.groupBy(spans, ({ parentId }) => parentId);
  const roots = spans.filter(({ parentId }) => !ids.has(parentId));
  const stack = [...roots, ...spans].map((span) => ({ span, depth: 0 })).toReversed();
  const rows = new Map<string, SpanRow>();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { span, depth } = next;
    if (rows.has(span.id)) continue;
    const children = childrenOf.get(span.id) ?? [];
    rows.set(span.id, { ...span, depth, hasChildren: children.length > 0 });
    for (const child of children.toReversed()) stack.push({ span: child, depth: depth + 1 });
  }
  return [...rows.values()];
}

export function unfolded(rows: SpanRow[], folded: ReadonlySet<string>): SpanRow[] {
  let foldDepth = Infinity;
  return rows.filter(({ id, depth }) => {
    if (depth > foldDepth) return false;
    foldDepth = folded.has(id) ? depth : Infinity;
    return true;
  });
}
