import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  type Actor,
  type Call,
  id as idField,
  type ItemHead,
  type listCanvases,
  type listCanvasNodes,
  notFound,
  readCursor,
  type readCanvasGraph,
  toPage,
} from '#libs/contracts';
import { Kinds } from '../changes/kinds.ts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { groupsOf } from './geometry.ts';
import { toJsonCanvas } from './json-canvas.ts';
import {
  CANVASES,
  canvasMeets,
  type CanvasRow,
  EDGES,
  type EdgeRow,
  isOpenTo,
  type NodeRow,
  NODES,
} from './kinds.ts';
import type { Layer, Piece } from './sheet.ts';

const GRAPH_PAGE_SIZE = 200;

const liveOn = (canvasId: string) =>
  Prisma.sql`i.canvas_id = ${canvasId}::uuid AND i.deleted_at IS NULL`;

@Injectable()
export class CanvasReads {
  constructor(
    private readonly db: Db,
    private readonly kinds: Kinds,
  ) {}

  get(actor: Actor, ids: string[]) {
    return this.db.$queryRaw<CanvasRow[]>`
      ${CANVASES} WHERE i.id = ANY(${ids}::uuid[]) AND ${isOpenTo(actor)}`;
  }

  getPieces<Row extends Piece>({ select }: Layer<Row>, actor: Actor, ids: string[]) {
    return this.db.$queryRaw<Row[]>`
      ${select} WHERE i.id = ANY(${ids}::uuid[]) AND i.deleted_at IS NULL
        AND ${canvasMeets(isOpenTo(actor))}`;
  }

  async list({ actor, input }: Call<typeof listCanvases>) {
    const after = readCursor(input.after, z.tuple([z.string(), idField]));
    const all = Prisma.sql`${CANVASES} WHERE ${isOpenTo(actor)}`;
    const rows = await this.db.$queryRaw<CanvasRow[]>`
      ${all} ${after ? Prisma.sql`AND (i.name, i.id) > (${after[0]}, ${after[1]}::uuid)` : Prisma.empty}
      ORDER BY i.name, i.id LIMIT ${input.first + 1}`;
    const found = toPage(rows, input.first, ({ name, id }) => [name, id]);
    return { ...found, totalCount: await this.count(all) };
  }

  async listPieces<Row extends Piece>(
    { select }: Layer<Row>,
    { actor, input }: Pick<Call<typeof listCanvasNodes>, 'actor' | 'input'>,
  ) {
    await this.require(actor, input.id);
    const all = Prisma.sql`${select} WHERE ${liveOn(input.id)}`;
    const rows = await this.db.$queryRaw<Row[]>`
      ${all} AND i.layer > ${readCursor(input.after, z.int32()) ?? 0}
      ORDER BY i.layer LIMIT ${input.first + 1}`;
    return { ...toPage(rows, input.first, (row) => row.layer), totalCount: await this.count(all) };
  }

  async export(actor: Actor, id: string): Promise<string> {
    const whole = await this.whole(actor, id);
    return toJsonCanvas(whole, await this.itemsOn(actor, whole.nodes));
  }

  async graph({ actor, input }: Call<typeof readCanvasGraph>) {
    const { canvas, nodes: all, edges } = await this.whole(actor, input.id);
    const after = readCursor(input.after, z.int()) ?? 0;
    const later = all.filter(({ layer }) => layer > after);
    const { nodes, pageInfo } = toPage(later, GRAPH_PAGE_SIZE, ({ layer }) => layer);
    const items = await this.itemsOn(actor, nodes);
    const groups = groupsOf(all);
    const keys = new Map(all.map(({ id, key }) => [id, key]));
    const shown = new Set(nodes.map(({ id }) => id));
    return {
      name: canvas.name,
      nodes: nodes.map((node) => ({
        key: node.key,
        text: node.text || undefined,
        isGroup: node.type === 'GROUP' || undefined,
        in: keys.get(groups.get(node.id) ?? ''),
        color: node.color ?? undefined,
        item: items.get(node.id),
        hidden: (node.type === 'ITEM' && !items.has(node.id)) || undefined,
      })),
      edges: edges
        .filter(({ fromId }) => shown.has(fromId))
        .map(({ from, to, label }) => ({ from, to, label: label || undefined })),
      next: (pageInfo.hasNextPage && pageInfo.endCursor) || undefined,
    };
  }

  /** Its connections are those with both ends out of the trash, and have their ends' keys. */
  private async whole(actor: Actor, id: string) {
    const canvas = await this.require(actor, id);
    const [nodes, stored] = await Promise.all([
      this.db.$queryRaw<NodeRow[]>`${NODES} WHERE ${liveOn(id)} ORDER BY i.layer`,
      this.db.$queryRaw<EdgeRow[]>`${EDGES} WHERE ${liveOn(id)} ORDER BY i.layer`,
    ]);
    const keys = new Map(nodes.map((node) => [node.id, node.key]));
    const edges = stored.flatMap((edge) => {
      const [from, to] = [keys.get(edge.fromId), keys.get(edge.toId)];
      return from && to ? [{ ...edge, from, to }] : [];
    });
    return { canvas, nodes, edges };
  }

  /** By node, the items that the actor may see and that are out of the trash. */
  private async itemsOn(actor: Actor, nodes: NodeRow[]) {
    const ids = nodes.flatMap(({ itemId }) => itemId ?? []);
    const found = await this.kinds.locate(this.db, actor, ids);
    const items = new Map<string, Pick<ItemHead, 'id' | 'type' | 'label'>>();
    for (const node of nodes) {
      const item = found.get(node.itemId ?? '');
      if (item && !item.inTrash)
        items.set(node.id, { id: item.id, type: item.type, label: item.label });
    }
    return items;
  }

  private async require(actor: Actor, id: string): Promise<CanvasRow> {
    const [canvas] = await this.get(actor, [id]);
    if (!canvas) throw notFound('canvas');
    return canvas;
  }

  private async count(rows: Prisma.Sql): Promise<number> {
    const [total] = await this.db.$queryRaw<{ count: number }[]>`
      SELECT count(*)::int FROM (${rows}) counted`;
    return total?.count ?? 0;
  }
}
