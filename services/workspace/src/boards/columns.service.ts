import { Injectable } from '@nestjs/common';
import { generateKeyBetween } from 'fractional-indexing';
import {
  AppError,
  type Call,
  type createColumn,
  type deleteColumn,
  MAX_COLUMNS,
  notFound,
  type updateColumn,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import { createItems, reviseItem, settleItem, type Work } from '../changes/items.ts';
import { WorkspaceWrites } from '../changes/workspace-writes.ts';
import { lockBoard, requireOpen } from './access.ts';
import { findColumns, pickColumn } from './board-queries.ts';
import { placeAt, type Placement } from './positions.ts';
import { columnKind } from './kinds.ts';
import type { ColumnRow } from './rows.ts';
import { soundsDone } from './wording.ts';

@Injectable()
export class ColumnsService {
  constructor(private readonly writes: WorkspaceWrites) {}

  create(call: Call<typeof createColumn>) {
    const { projectId, name, isDone } = call.input;
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      requireOpen(await lockBoard(work, 'project', projectId));
      const columns = await findColumns(tx, actor, 'project_id', [projectId]);
      if (columns.length >= MAX_COLUMNS) {
        throw new AppError('TOO_LARGE', `A board has at most ${MAX_COLUMNS} columns.`);
      }
      const position = generateKeyBetween(columns.at(-1)?.position ?? null, null);
      const column = {
        id: newId(),
        projectId,
        name,
        isDone: isDone ?? soundsDone(name),
        position,
        version: 1,
        deletedAt: null,
      };
      await createItems(work, columnKind, [column]);
      return column;
    });
  }

  update(call: Call<typeof updateColumn>) {
    const { id, name, isDone, beforeId } = call.input;
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const { item, columns } = await lockColumn(work, id);
      const { positions, shifted } = placeColumn(columns, item, beforeId ?? id);
      return reviseItem(
        work,
        columnKind,
        { item, patch: { name, isDone, position: positions[0] } },
        shifted,
      );
    });
  }

  delete(call: Call<typeof deleteColumn>) {
    const { id } = call.input;
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const { item } = await lockColumn(work, id);
      return settleItem(work, columnKind, { item, patch: { deletedAt: new Date().toISOString() } });
    });
  }
}

async function lockColumn(work: Work, id: string) {
  const project = await lockBoard(work, 'column', id);
  const columns = await findColumns(work.tx, work.actor, 'project_id', [project.id]);
  const item = columns.find((column) => column.id === id);
  if (!item) throw notFound('column');
  return { item, columns };
}

function placeColumn(
  columns: ColumnRow[],
  moved: ColumnRow,
  beforeId: string,
): Placement<ColumnRow> {
  const before = beforeId === 'end' ? undefined : pickColumn(columns, beforeId);
  if (before === moved || before === columns[columns.indexOf(moved) + 1]) {
    return { positions: [moved.position], shifted: [] };
  }
  const others = columns.filter((column) => column !== moved);
  return placeAt(others, before ? others.indexOf(before) : others.length);
}
