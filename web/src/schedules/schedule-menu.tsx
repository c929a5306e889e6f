import { Pause, Pencil, Play, Trash2, Zap } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  RunScheduleDocument,
  UpdateScheduleDocument,
  type ScheduleFragment,
} from '../generated/graphql.ts';
import { deleteItems } from '../items/undo-edits.ts';
import { deleteRow, updateRow } from '../live/edits.ts';
import { refresh } from '../live/use-load.ts';
import { schedules } from '../live/workspace.ts';
import { useViewer } from '../session/viewer.ts';
import { ActionsMenu, MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { attempt, showToast } from '../ui/toasts.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';
import { t } from './strings.ts';

export async function runNow({ id, title }: ScheduleFragment): Promise<void> {
  await mutate(RunScheduleDocument, { id });
  showToast(t('fired', { name: title }));
  refresh('schedules');
}

function togglePause({ id, paused: wasPaused }: ScheduleFragment) {
  const input = { id, paused: !wasPaused };
  return updateRow(
    schedules,
    id,
    input,
    async () => (await mutate(UpdateScheduleDocument, { input })).updateSchedule,
  );
}

function remove(schedule: ScheduleFragment) {
  const { id, title } = schedule;
  return deleteRow(schedules, id, () => deleteItems([id], title).then(() => schedule));
}

export function ScheduleMenu({
  schedule,
  onDelete,
}: {
  schedule: ScheduleFragment;
  onDelete?: () => void;
}) {
  const { canEdit } = useViewer();
  const [isEditing, setEditing] = useState(false);
  const { title, paused } = schedule;
  const ifEditor = (action: () => unknown) => (canEdit ? action : undefined);
  const toggle = () => togglePause(schedule);
  const discard = () => {
    onDelete?.();
    void remove(schedule);
  };
  return (
    <>
      <ActionsMenu name={title}>
        <MenuItem icon={Zap} onClick={ifEditor(() => attempt(runNow(schedule)))}>
          {t('runNow')}
        </MenuItem>
        <MenuItem icon={paused ? Play : Pause} onClick={paused ? ifEditor(toggle) : toggle}>
          {t(paused ? 'resume' : 'pause')}
        </MenuItem>
        <MenuItem icon={Pencil} onClick={ifEditor(() => setEditing(true))}>
          {common('edit')}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onClick={ifEditor(discard)}>
          {common('delete')}
        </MenuItem>
      </ActionsMenu>
      {isEditing && <ScheduleDialog schedule={schedule} onClose={() => setEditing(false)} />}
    </>
  );
}
