import { makeVar } from '@apollo/client';
import type { Rect } from '@xyflow/react';
import { canvasEdges, canvasNodes } from '../live/workspace.ts';

/** The ids of the selected nodes and connections, in the order in which they were picked. */
export const selection = makeVar<ReadonlySet<string>>(new Set());

/** Where nodes are during a drag or a resize, which is saved when it ends. */
export const inMotion = makeVar<ReadonlyMap<string, Rect>>(new Map());

/** The node or connection whose text is being typed. */
export const editing = makeVar<string | null>(null);

export function selected() {
  const ids = [...selection()];
  return {
    nodes: ids.flatMap((id) => canvasNodes.rows().get(id) ?? []),
    edges: ids.flatMap((id) => canvasEdges.rows().get(id) ?? []),
  };
}
