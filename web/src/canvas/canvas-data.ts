import { useCallback, useMemo } from 'react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import {
  CanvasEdgesDocument,
  CanvasesDocument,
  type CanvasEdgeFragment,
  type CanvasNodeFragment,
  CanvasNodesDocument,
} from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { canvasEdges, canvases, canvasNodes, useRow, useRows } from '../live/workspace.ts';

export type NodeRow = CanvasNodeFragment;
export type EdgeRow = CanvasEdgeFragment;

async function loadList() {
  const askedAt = canvases.now();
  const { nodes } = await readPages(
    async (after) => (await query(CanvasesDocument, { after })).canvases,
  );
  canvases.putAll(nodes, askedAt, () => true);
  return true;
}

export function useCanvasList() {
  const result = useLoad('canvases', loadList);
  const sorted = [...useRows(canvases).values()].toSorted((a, b) => a.name.localeCompare(b.name));
  return { ...result, data: result.data ? sorted : undefined };
}

async function loadCanvas(id: string) {
  const [canvasAt, nodesAt, edgesAt] = [canvases.now(), canvasNodes.now(), canvasEdges.now()];
  const [nodes, edges] = await Promise.all([
    readPages(async (after) => {
      const { nodes: page, ...canvas } = (await query(CanvasNodesDocument, { id, after })).canvas;
      canvases.put(canvas, canvasAt);
      return page;
    }),
    readPages(async (after) => (await query(CanvasEdgesDocument, { id, after })).canvas.edges),
  ]);
  canvasNodes.putAll(nodes.nodes, nodesAt, ({ canvasId }) => canvasId === id);
  canvasEdges.putAll(edges.nodes, edgesAt, ({ canvasId }) => canvasId === id);
  return true;
}

/** Null once the canvas has been deleted. */
export function useCanvas(id: string) {
  const result = useLoad(
    `canvas:${id}`,
    useCallback(() => loadCanvas(id), [id]),
  );
  const canvas = useRow(canvases, id) ?? null;
  return { ...result, data: result.data ? canvas : undefined };
}

export function nodesOf(id: string, rows = canvasNodes.rows()): NodeRow[] {
  return [...rows.values()].filter(({ canvasId }) => canvasId === id);
}

export type Tie = { edge: EdgeRow; from: NodeRow; to: NodeRow };

/** A canvas's nodes, and those of its connections that have both ends. */
export function useContent(id: string) {
  const [nodeRows, edgeRows] = [useRows(canvasNodes), useRows(canvasEdges)];
  return useMemo(() => {
    const ties = [...edgeRows.values()].flatMap((edge): Tie[] => {
      const [from, to] = [nodeRows.get(edge.fromId), nodeRows.get(edge.toId)];
      return edge.canvasId === id && from && to ? [{ edge, from, to }] : [];
    });
    // Groups lie beneath the rest, the largest lowest, so that all stays within reach.
    const depth = (node: NodeRow) =>
      node.type === 'GROUP' ? -node.width * node.height : node.layer;
    return { nodes: nodesOf(id, nodeRows).toSorted((a, b) => depth(a) - depth(b)), ties };
  }, [id, nodeRows, edgeRows]);
}
