import { AppError, MAX_CANVAS_EDGES, MAX_CANVAS_NODES } from '#libs/contracts';
import { createItems, type Kind, reviseItems, type Work } from '../changes/items.ts';
import { Prisma } from '../generated/client.ts';
import { EDGES, edgeKind, type EdgeRow, nodeKind, type NodeRow, NODES } from './kinds.ts';

export type Piece = NodeRow | EdgeRow;

export type Layer<Row extends Piece> = {
  kind: Kind<Row, string>;
  select: Prisma.Sql;
  noun: string;
  max: number;
};

export const nodeLayer: Layer<NodeRow> = {
  kind: nodeKind,
  select: NODES,
  noun: 'nodes',
  max: MAX_CANVAS_NODES,
};
export const edgeLayer: Layer<EdgeRow> = {
  kind: edgeKind,
  select: EDGES,
  noun: 'connections',
  max: MAX_CANVAS_EDGES,
};

/** The nodes, or the connections, of a locked canvas while one write changes them. */
export class Sheet<Row extends Piece> {
  readonly #stored = new Map<string, Row>();
  readonly #edited = new Map<string, Row>();

  constructor(
    private readonly work: Work,
    private readonly canvasId: string,
    private readonly layer: Layer<Row>,
  ) {}

  /** Reads these rows, in the trash or not, and with `everything` all that are out of it. */
  async read(ids: string[], everything: boolean): Promise<void> {
    const rows = await this.work.tx.$queryRaw<Row[]>`
      ${this.layer.select} WHERE i.canvas_id = ${this.canvasId}::uuid AND (i.id = ANY(${ids}::uuid[])
        ${everything ? Prisma.sql`OR i.deleted_at IS NULL` : Prisma.empty})
      ORDER BY i.layer`;
    for (const row of rows) this.#stored.set(row.id, row);
  }

  get(id: string): Row | undefined {
    return this.#edited.get(id) ?? this.#stored.get(id);
  }

  live(): Row[] {
    return [...new Map([...this.#stored, ...this.#edited]).values()].filter(
      (row) => !row.deletedAt,
    );
  }

  /** Adds a row, or takes the place of the one with its id. */
  put(row: Row): void {
    const { version, layer, extra } = this.#stored.get(row.id) ?? row;
    this.#edited.set(row.id, { ...row, version, layer, extra });
  }

  /** A field that is undefined stays as it is. */
  patch(row: Row, patch: Partial<Row>): void {
    const given = Object.entries(patch).filter(([, value]) => value !== undefined);
    this.put({ ...row, ...Object.fromEntries(given) });
  }

  remove(id: string): void {
    const row = this.get(id);
    if (row && !row.deletedAt) this.put({ ...row, deletedAt: new Date().toISOString() });
  }

  /** Stores the edits, and gives the edited rows that are out of the trash. */
  async save(): Promise<Row[]> {
    const edited = [...this.#edited.values()];
    const revisions = edited.flatMap((patch) => {
      const item = this.#stored.get(patch.id);
      return item ? [{ item, patch }] : [];
    });
    const revised = await reviseItems(this.work, this.layer.kind, revisions);
    const made = await this.#create(
      edited.filter(({ id, deletedAt }) => !this.#stored.has(id) && !deletedAt),
    );
    return [...revised.filter((row) => !row.deletedAt), ...made];
  }

  async #create(rows: Row[]): Promise<Row[]> {
    if (rows.length === 0) return [];
    const { kind, select, noun, max } = this.layer;
    const [{ count, top } = { count: 0, top: 0 }] = await this.work.tx.$queryRaw<
      { count: number; top: number }[]
    >`SELECT count(*) FILTER (WHERE "deletedAt" IS NULL)::int AS count, COALESCE(max(layer), 0) AS top
      FROM (${select} WHERE i.canvas_id = ${this.canvasId}::uuid) piece`;
    if (count + rows.length > max) {
      throw new AppError('TOO_LARGE', `A canvas holds at most ${max} ${noun}. Split it.`);
    }
    const made = rows.map((row, at) => ({ ...row, layer: top + at + 1 }));
    await createItems(this.work, kind, made);
    return made;
  }
}
