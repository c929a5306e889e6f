import type { SpanFragment } from '../generated/graphql.ts';

export interface SpanRow extends SpanFragment {
  depth: number;
  hasChildren: boolean;
}

export function spanKind({ name }: SpanFragment): 'agent' | 'model' | 'tool' | 'operation' {
  if (name.startsWith('invoke_agent')) return 'agent';
  if (name.startsWith('execute_tool')) return 'tool';
  return name.startsWith('chat ') ? 'model' : 'operation';
}

/** Spans in tree order. A parent ends last, so one that has yet to arrive leaves its children as roots. */
export function spanRows(spans: SpanFragment[], folded: ReadonlySet<string>): SpanRow[] {
  const ids = new Set<string | null>(spans.map(({ id }) => id));
  const childrenOf = Map.groupBy(spans, ({ parentId }) => (ids.has(parentId) ? parentId : null));
  const rowsUnder = (parentId: string | null, depth: number): SpanRow[] =>
    (childrenOf.get(parentId) ?? []).flatMap((span) => [
      { ...span, depth, hasChildren: childrenOf.has(span.id) },
      ...(folded.has(span.id) ? [] : rowsUnder(span.id, depth + 1)),
    ]);
  return rowsUnder(null, 0);
}
