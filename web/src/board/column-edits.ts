import { mutate } from '../api/client.ts';
import {
  CreateColumnDocument,
  DeleteColumnDocument,
  UpdateColumnDocument,
  type ColumnFragment,
  type UpdateColumnInput,
} from '../generated/graphql.ts';
import { createRow, deleteRow, newDraft, updateRow } from '../live/edits.ts';
import { columns } from '../live/workspace.ts';
import { common } from '../ui/strings.ts';
import { showUndo } from '../ui/toasts.tsx';
import { columnsOf } from './board-data.ts';
import { positionBefore, stepTarget } from './board-order.ts';

function send(input: UpdateColumnInput) {
  return async () => (await mutate(UpdateColumnDocument, { input })).updateColumn;
}

export function createColumn(projectId: string, name: string) {
  const input = { projectId, name };
  const draft = { ...newDraft(), ...input, position: positionBefore(columnsOf(projectId), null) };
  return createRow(
    columns,
    draft,
    (column) => column.projectId === projectId && column.name === name,
    async () => (await mutate(CreateColumnDocument, { input })).createColumn,
  );
}

export function renameColumn(id: string, name: string) {
  return updateRow(columns, id, { name }, send({ id, name }));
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

/** Only an empty column can go, so Undo makes another like it in the same place. */
export async function deleteColumn({
  id,
  projectId,
  name,
  position,
}: ColumnFragment): Promise<void> {
  const deleted = await deleteRow(
    columns,
    id,
    async () => (await mutate(DeleteColumnDocument, { id })).deleteColumn,
  );
  if (!deleted) return;
  showUndo(common('deleted', { name }), async () => {
    const next = columnsOf(projectId).find((column) => column.position > position);
    const column = await createColumn(projectId, name);
    if (column && next) await moveColumn(column, next.id);
  });
}
