import {
  type Connection,
  type Edge,
  type EdgeChange,
  MarkerType,
  type Node,
  type NodeChange,
  type Rect,
} from '@xyflow/react';
import type { CanvasEnd } from '../generated/graphql.ts';
import { canvasNodes } from '../live/workspace.ts';
import { type EdgeRow, type NodeRow, nodesOf, type Tie } from './canvas-data.ts';
import { change, connect } from './canvas-edits.ts';
import { inMotion, selection } from './canvas-state.ts';
import { cssColor, liesWithin, sideFacing, sideNames, SIDES } from './geometry.ts';
import { t } from './strings.ts';

const NAME_LENGTH = 80;

export type FlowNode = Node<NodeRow, 'box'>;
export type FlowEdge = Edge<EdgeRow, 'line'>;

/** React Flow draws again only the nodes whose objects are new. */
const built = new WeakMap<NodeRow, { box: Rect; node: FlowNode }>();

export function toFlowNode(row: NodeRow, isSelected: boolean, box: Rect = row): FlowNode {
  const last = built.get(row);
  if (last?.box === box && last.node.selected === isSelected) return last.node;
  const { x, y, width, height } = box;
  const node: FlowNode = {
    id: row.id,
    type: 'box',
    data: row,
    selected: isSelected,
    position: { x, y },
    width,
    height,
    zIndex: row.type === 'GROUP' ? -1 : 0,
    ariaLabel: row.text.slice(0, NAME_LENGTH) || undefined,
    // With its size and handles given, a node out of view need never be drawn to be measured.
    measured: { width, height },
    handles: sideNames.map((side) => ({
      id: side,
      type: 'source',
      position: SIDES[side],
      x: { left: 0, top: width / 2, bottom: width / 2, right: width }[side],
      y: { top: 0, left: height / 2, right: height / 2, bottom: height }[side],
    })),
  };
  built.set(row, { box, node });
  return node;
}

export function toFlowEdge({ edge, from, to }: Tie, isSelected: boolean): FlowEdge {
  const color = cssColor(edge.color) ?? 'var(--color-muted)';
  const marker = (end: CanvasEnd | null) =>
    end === 'arrow' ? { type: MarkerType.ArrowClosed, color } : undefined;
  return {
    id: edge.id,
    type: 'line',
    data: edge,
    selected: isSelected,
    source: from.id,
    target: to.id,
    sourceHandle: edge.fromSide ?? sideFacing(from, to),
    targetHandle: edge.toSide ?? sideFacing(to, from),
    markerStart: marker(edge.fromEnd),
    markerEnd: marker(edge.toEnd ?? 'arrow'),
    style: { stroke: isSelected ? 'var(--color-info)' : color },
    ariaLabel: edge.label || t('connection'),
  };
}

export function followSelection(changes: (NodeChange<FlowNode> | EdgeChange<FlowEdge>)[]): void {
  const picks = changes.filter((each) => each.type === 'select');
  if (picks.length === 0) return;
  const ids = new Set(selection());
  for (const { id, selected } of picks) {
    if (selected) ids.add(id);
    else ids.delete(id);
  }
  selection(ids);
}

/** Shows a drag or a resize as it goes, and saves it as one edit when it ends. */
export function followMotion(canvasId: string, changes: NodeChange<FlowNode>[]): void {
  const boxes = new Map(inMotion());
  let hasEnded = false;
  for (const each of changes) {
    const row = 'id' in each ? canvasNodes.rows().get(each.id) : undefined;
    if (row && each.type === 'position') {
      const box = { ...(boxes.get(row.id) ?? row), ...each.position };
      boxes.set(row.id, box);
      // A resize from the top or the left also changes the position, and carries nothing along.
      if (row.type === 'GROUP' && each.dragging !== undefined) carryMembers(row, box, boxes);
      hasEnded ||= each.dragging === false;
    } else if (row && each.type === 'dimensions' && each.resizing !== undefined) {
      boxes.set(row.id, { ...(boxes.get(row.id) ?? row), ...each.dimensions });
      hasEnded ||= !each.resizing;
    }
  }
  if (boxes.size === 0) return;
  if (hasEnded) saveMotion(canvasId, boxes);
  inMotion(hasEnded ? new Map() : boxes);
}

function carryMembers(group: NodeRow, to: Rect, boxes: Map<string, Rect>): void {
  for (const node of nodesOf(group.canvasId).filter(
    (each) => each !== group && liesWithin(each, group),
  )) {
    boxes.set(node.id, { ...node, x: node.x + to.x - group.x, y: node.y + to.y - group.y });
  }
}

function saveMotion(canvasId: string, boxes: Map<string, Rect>): void {
  const nodes = [...boxes].flatMap(([id, box]) => {
    const row = canvasNodes.rows().get(id);
    if (!row) return [];
    const moved = (['x', 'y', 'width', 'height'] as const).filter(
      (name) => box[name] !== row[name],
    );
    const patch = Object.fromEntries(moved.map((name) => [name, Math.round(box[name])]));
    return moved.length > 0 ? [{ ...patch, key: row.key }] : [];
  });
  if (nodes.length > 0) void change(canvasId, { nodes });
}

export function connectHandles(canvasId: string, made: Connection): void {
  const ends = [made.source, made.target].flatMap((id) => canvasNodes.rows().get(id) ?? []);
  const [fromSide, toSide] = [made.sourceHandle, made.targetHandle].map(
    (handle) => sideNames.find((side) => side === handle) ?? null,
  );
  connect(canvasId, ends, { fromSide, toSide });
}
