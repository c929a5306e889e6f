import { clip, genAi, type Span, spanKeys, storable } from '#libs/contracts';
import type { StoredSpan } from './packing.ts';

type Described = Pick<StoredSpan, 'attributes'>;

const MAX_LABEL_LENGTH = 200;

/** Fit to be stored and filtered by. */
export function label(text: string): string {
  return storable(clip(text, MAX_LABEL_LENGTH));
}

export function textOf({ attributes }: Described, key: string): string | null {
  const value = attributes[key];
  return typeof value === 'string' && value ? label(value) : null;
}

export function amountOf({ attributes }: Described, key: string): number | null {
  const value = attributes[key];
  return typeof value === 'number' && value >= 0 && value < 2 ** 31 ? value : null;
}

export function kindOf(span: Described): Span['kind'] {
  const operation = span.attributes[genAi.operation];
  if (operation === 'invoke_agent') return 'AGENT';
  if (operation === 'execute_tool') return 'TOOL';
  if (span.attributes[spanKeys.wait]) return 'WAIT';
  return operation !== 'create_agent' && span.attributes[genAi.model] ? 'MODEL' : 'OPERATION';
}

export const endOf = (span: StoredSpan) => span.startMs + span.durationMs;

/** Leaves out what followed a run's end, such as its reflection, and all that is under that. */
export function withoutAfterwork<Each extends StoredSpan>(spans: Each[]): Each[] {
  const after = new Set(spans.filter((span) => span.attributes[spanKeys.afterwards]));
  if (after.size === 0) return spans;
  const childrenOf = Map.groupBy(spans, ({ parentId }) => parentId);
  for (const { id } of after) for (const child of childrenOf.get(id) ?? []) after.add(child);
  return spans.filter((span) => !after.has(span));
}
