import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Graph, layout } from '@dagrejs/dagre';
import { type Box, boundsOf, overlaps, type Shape } from './geometry.ts';

export const GAP = 40;
const RANK_GAP = 90;
const GROUP_MARGIN = 30;
const LABEL_LETTER_WIDTH = 7;
const MAX_LABEL_WIDTH = 200;
const PAGE_RATIO = 1.6;
/** Dagre's time grows much faster than the graph, so a larger web of connections gets a grid. */
const MAX_LAYERED_EDGES = 200;

export type Tie = { fromId: string; toId: string; label: string };

/** Shapes that move together. Its own corner is at 0, 0. */
type Block = { id: string; width: number; height: number; shapes: Shape[] };

export const shifted = (shapes: Shape[], x: number, y: number) =>
  shapes.map((shape) => ({ ...shape, x: Math.round(shape.x + x), y: Math.round(shape.y + y) }));

function blockOf(id: string, shapes: Shape[]): Block {
  const { x, y, width, height } = boundsOf(shapes);
  return { id, width, height, shapes: shifted(shapes, -x, -y) };
}

/** A shape's id, then those of the groups around it, outwards. */
export function chainOf(id: string, groups: Map<string, string>): string[] {
  const chain = new Set([id]);
  for (const each of chain) chain.add(groups.get(each) ?? each);
  return [...chain];
}

/** Lays shapes out from 0, 0, each group around its members. None overlaps another of its group. */
export async function layOut(shapes: Shape[], ties: Tie[], groups: Map<string, string>) {
  const ids = new Set(shapes.map(({ id }) => id));
  const inside = new Map([...groups].filter(([id, group]) => ids.has(id) && ids.has(group)));
  const members = Map.groupBy(shapes, ({ id }) => inside.get(id));
  const among = ties.filter(({ fromId, toId }) => ids.has(fromId) && ids.has(toId));
  const lifted = among.flatMap((tie) => betweenSiblings(tie, inside));
  const tiesIn = Map.groupBy(lifted, ({ fromId }) => inside.get(fromId));

  async function contentOf(groupId?: string): Promise<Block> {
    const blocks: Block[] = [];
    for (const shape of members.get(groupId) ?? []) {
      const whole = members.has(shape.id) ? framed(shape, await contentOf(shape.id)) : [shape];
      blocks.push(blockOf(shape.id, whole));
    }
    const parts: Block[] = [];
    for (const part of connectedParts(blocks, tiesIn.get(groupId) ?? [])) {
      const isLayered = part.ties.length > 0 && part.ties.length <= MAX_LAYERED_EDGES;
      if (isLayered) await yieldTurn();
      parts.push(isLayered ? inLayers(part.blocks, part.ties) : inRows(part.blocks));
    }
    return inRows(parts);
  }
  return (await contentOf()).shapes;
}

function framed(group: Shape, { width, height, shapes }: Block): Shape[] {
  const size = { width: width + 2 * GROUP_MARGIN, height: height + 2 * GROUP_MARGIN };
  return [{ ...group, ...size, x: -GROUP_MARGIN, y: -GROUP_MARGIN }, ...shapes];
}

/** A connection that crosses a group's border pulls on the group. */
function betweenSiblings(tie: Tie, groups: Map<string, string>): Tie[] {
  const [from, to] = [chainOf(tie.fromId, groups), chainOf(tie.toId, groups)];
  const fromId = from.findLast((id) => !to.includes(id));
  const toId = to.findLast((id) => !from.includes(id));
  return fromId && toId ? [{ ...tie, fromId, toId }] : [];
}

function connectedParts(blocks: Block[], ties: Tie[]) {
  const leaving = Map.groupBy(ties, ({ fromId }) => fromId);
  const arriving = Map.groupBy(ties, ({ toId }) => toId);
  const left = new Map(blocks.map((block) => [block.id, block]));
  const parts: { blocks: Block[]; ties: Tie[] }[] = [];
  for (const start of left.keys()) {
    const ids = new Set([start]);
    for (const id of ids) {
      for (const { toId } of leaving.get(id) ?? []) ids.add(toId);
      for (const { fromId } of arriving.get(id) ?? []) ids.add(fromId);
    }
    parts.push({
      blocks: [...ids].flatMap((id) => left.get(id) ?? []),
      ties: [...ids].flatMap((id) => leaving.get(id) ?? []),
    });
    for (const id of ids) left.delete(id);
  }
  return parts;
}

function inLayers(blocks: Block[], ties: Tie[]): Block {
  const graph = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: GAP, ranksep: RANK_GAP });
  // Dagre writes each centre into the object that it is given.
  const placed = blocks.map((block) => ({
    block,
    box: { x: 0, y: 0, width: block.width, height: block.height },
  }));
  for (const { block, box } of placed) graph.setNode(block.id, box);
  for (const { fromId, toId, label } of ties) {
    const width = Math.min(label.length * LABEL_LETTER_WIDTH, MAX_LABEL_WIDTH);
    graph.setEdge(fromId, toId, { width, height: label ? GAP / 2 : 0, labelpos: 'c' });
  }
  layout(graph);
  const shapes = placed.flatMap(({ block, box }) =>
    shifted(block.shapes, box.x - box.width / 2, box.y - box.height / 2),
  );
  return blockOf('', shapes);
}

function inRows(blocks: Block[]): Block {
  const area = blocks.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const rowWidth = Math.sqrt(area * PAGE_RATIO);
  let [x, y, rowHeight] = [0, 0, 0];
  const shapes = blocks.flatMap((block) => {
    if (x > 0 && x + block.width > rowWidth) [x, y, rowHeight] = [0, y + rowHeight + GAP, 0];
    const placed = shifted(block.shapes, x, y);
    x += block.width + GAP;
    rowHeight = Math.max(rowHeight, block.height);
    return placed;
  });
  return blockOf('', shapes);
}

/** The first place for a box, from where it is downwards, at which it covers nothing. */
export function freePlace(box: Box, taken: Box[]): Box {
  const inTheWay = (place: Box) => taken.find((other) => overlaps(place, other));
  let place = box;
  for (let other = inTheWay(place); other; other = inTheWay(place)) {
    place = { ...place, y: other.y + other.height + GAP };
  }
  return place;
}
