import { mutate } from '../api/client.ts';
import {
  DeleteProjectDocument,
  RestoreProjectDocument,
  UpdateProjectDocument,
  type ProjectFragment,
} from '../generated/graphql.ts';
import { deleteRow, restoreRow, updateRow } from '../live/edits.ts';
import { projects } from '../live/workspace.ts';
import { common } from '../ui/strings.ts';
import { showUndo } from '../ui/toasts.tsx';

export function renameProject(id: string, name: string) {
  return updateRow(
    projects,
    id,
    { name },
    async () => (await mutate(UpdateProjectDocument, { input: { id, name } })).updateProject,
  );
}

export async function deleteProject({ id, name }: ProjectFragment): Promise<void> {
  const deleted = await deleteRow(
    projects,
    id,
    async () => (await mutate(DeleteProjectDocument, { id })).deleteProject,
  );
  if (!deleted) return;
  showUndo(common('deleted', { name }), () =>
    restoreRow(
      projects,
      deleted,
      async () => (await mutate(RestoreProjectDocument, { id })).restoreProject,
    ),
  );
}
