import { mutate } from '../api/client.ts';
import {
  DeleteProjectDocument,
  UpdateProjectDocument,
  type ProjectFragment,
} from '../generated/graphql.ts';
import { offerUndo } from '../items/undo-edits.ts';
import { deleteRow, updateRow } from '../live/edits.ts';
import { projects } from '../live/workspace.ts';
import { common } from '../ui/strings.ts';

export function updateProject(id: string, fields: { name?: string; archived?: boolean }) {
  return updateRow(
    projects,
    id,
    fields,
    async () => (await mutate(UpdateProjectDocument, { input: { id, ...fields } })).updateProject,
  );
}

export async function deleteProject({ id, name }: ProjectFragment): Promise<void> {
  const deleted = await deleteRow(
    projects,
    id,
    async () => (await mutate(DeleteProjectDocument, { id })).deleteProject,
  );
  if (deleted) offerUndo(common('deleted', { name }));
}
