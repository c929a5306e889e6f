import { mutate } from '../api/client.ts';
import {
  CreateColumnDocument,
  DeleteColumnDocument,
  UpdateColumnDocument,
  type ColumnFragment,
  type UpdateColumnInput,
} from '../generated/graphql.ts';
import { offerUndo } from '../items/undo-edits.ts';
import { createRow, deleteRow, newDraft, updateRow } from '../live/edits.ts';
import { columns } from '../live/workspace.ts';
import { common } from '../ui/strings.ts';
import { columnsOf } from './board-data.ts';
import { positionBefore, stepTarget } from './board-order.ts';

function send(input: UpdateColumnInput) {
  return async () => (await mutate(UpdateColumnDocument, { input })).updateColumn;
}

export function createColumn(projectId: string, name: string) {
  const input = { projectId, name };
  const draft = {
    ...newDraft(),
    ...input,
    isDone: false,
    position: positionBefore(columnsOf(projectId), null),
  };
  return createRow(
    columns,
    draft,
    (column) => column.projectId === projectId && column.name === name,
    async () => (await mutate(CreateColumnDocument, { input })).createColumn,
  );
}

export function updateColumn(id: string, fields: { name?: string; isDone?: boolean }) {
  return updateRow(columns, id, fields, send({ id, ...fields }));
}

function moveColumn({ id, projectId }: ColumnFragment, beforeId: string | null) {
  const others = columnsOf(projectId).filter((column) => column.id !== id);
  return updateRow(
    columns,
    id,
    { position: positionBefore(others, beforeId) },
    send({ id, beforeId }),
  );
}

/** The move of one place left or right, or undefined at the board's edge. */
export function columnStep(column: ColumnFragment, step: -1 | 1) {
  const beforeId = stepTarget(columnsOf(column.projectId), column.id, step);
  return beforeId === undefined ? undefined : () => moveColumn(column, beforeId);
}

export async function deleteColumn({ id, name }: ColumnFragment): Promise<void> {
  const deleted = await deleteRow(
    columns,
    id,
    async () => (await mutate(DeleteColumnDocument, { id })).deleteColumn,
  );
  if (deleted) offerUndo(common('deleted', { name }));
}
