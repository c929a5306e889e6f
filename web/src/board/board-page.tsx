import { useNavigate, useParams } from '@tanstack/react-router';
import { Lock, Pencil, Plus, Trash2, Users } from 'lucide-react';
import { useMemo, useState } from 'react';
import { AskAgentButton, PageHeader } from '../frame/page.tsx';
import type { ColumnFragment, ProjectFragment } from '../generated/graphql.ts';
import { cards, useRows } from '../live/workspace.ts';
import { ProjectAccessDialog } from '../projects/project-dialogs.tsx';
import { deleteProject, renameProject } from '../projects/project-edits.ts';
import { t as projectText } from '../projects/strings.ts';
import { useViewer } from '../session/viewer.ts';
import { IconButton } from '../ui/button.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import { Badge } from '../ui/marks.tsx';
import { ActionsMenu, MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { Loaded, NoAccess } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { BoardColumn } from './board-column.tsx';
import { useBoard } from './board-data.ts';
import { useBoardKeys } from './board-keys.ts';
import { inOrder } from './board-order.ts';
import { createColumn } from './column-edits.ts';
import { t } from './strings.ts';

function BoardHeader({ project }: { project: ProjectFragment }) {
  const { canEdit, isAdmin, user } = useViewer();
  const navigate = useNavigate();
  const [mode, setMode] = useState<'rename' | 'access' | null>(null);
  const close = () => setMode(null);
  const controlsAccess = isAdmin || project.members.some(({ id }) => id === user.id);
  const remove = () => Promise.all([navigate({ to: '/projects' }), deleteProject(project)]);
  const detail = (
    <>
      {project.visibility === 'PRIVATE' && (
        <Badge>
          <Lock />
          {common('private')}
        </Badge>
      )}
      {canEdit ? (
        <ActionsMenu name={project.name}>
          <MenuItem icon={Pencil} onClick={() => setMode('rename')}>
            {common('rename')}
          </MenuItem>
          {controlsAccess && (
            <MenuItem icon={Users} onClick={() => setMode('access')}>
              {projectText('access')}
            </MenuItem>
          )}
          <MenuSeparator />
          <MenuItem icon={Trash2} danger onClick={remove}>
            {t('deleteProject')}
          </MenuItem>
        </ActionsMenu>
      ) : (
        <Badge>{t('readOnly')}</Badge>
      )}
    </>
  );
  const editor = mode === 'rename' && (
    <InlineInput
      label={t('projectName')}
      initial={project.name}
      className="max-w-64"
      onCommit={(name) => renameProject(project.id, name)}
      onClose={close}
    />
  );
  return (
    <PageHeader title={project.name} parent="projects" detail={detail} editor={editor}>
      <AskAgentButton />
      {mode === 'access' && <ProjectAccessDialog project={project} onClose={close} />}
    </PageHeader>
  );
}

function AddColumn({ projectId }: { projectId: string }) {
  const [isOpen, setOpen] = useState(false);
  return isOpen ? (
    <div className="w-56 shrink-0 pt-1">
      <InlineInput
        label={t('columnName')}
        onCommit={(name) => createColumn(projectId, name)}
        onClose={() => setOpen(false)}
      />
    </div>
  ) : (
    <IconButton
      icon={Plus}
      label={t('addColumn')}
      className="mt-1.5"
      onClick={() => setOpen(true)}
    />
  );
}

function Columns({ projectId, columns }: { projectId: string; columns: ColumnFragment[] }) {
  const { canEdit } = useViewer();
  const rows = useRows(cards);
  const byColumn = useMemo(
    () =>
      Map.groupBy(
        inOrder(rows.values(), (card) => card.projectId === projectId),
        (card) => card.columnId,
      ),
    [rows, projectId],
  );
  useBoardKeys(columns);
  return (
    <div className="flex min-h-0 flex-1 gap-2.5 overflow-x-auto p-3">
      {columns.map((column) => (
        <BoardColumn key={column.id} column={column} cards={byColumn.get(column.id) ?? []} />
      ))}
      {canEdit && <AddColumn projectId={projectId} />}
    </div>
  );
}

export function BoardPage() {
  const { projectId } = useParams({ from: '/app/projects/$projectId' });
  const board = useBoard(projectId);
  return (
    <>
      {board.data?.project ? (
        <BoardHeader key={projectId} project={board.data.project} />
      ) : (
        <PageHeader title={common('projects')} />
      )}
      <Loaded result={board}>
        {({ project, columns }) =>
          project ? <Columns projectId={projectId} columns={columns} /> : <NoAccess />
        }
      </Loaded>
    </>
  );
}
