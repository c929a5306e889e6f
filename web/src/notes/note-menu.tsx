import { CornerLeftUp, FolderInput, Lock, Plus, Trash2, Users } from 'lucide-react';
import { useState } from 'react';
import type { EntityType, NoteFragment } from '../generated/graphql.ts';
import { ItemPicker } from '../items/item-picker.tsx';
import { deleteItems } from '../items/undo-edits.ts';
import { deleteRow } from '../live/edits.ts';
import { notes } from '../live/workspace.ts';
import { useViewer } from '../session/viewer.ts';
import { ActionsMenu, MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { updateNote, useNewNote } from './note-data.ts';
import { t } from './strings.ts';

const NOTES: EntityType[] = ['NOTE'];

export function NoteMenu({ note, onDelete }: { note: NoteFragment; onDelete?: () => void }) {
  const { user, canEdit } = useViewer();
  const [isMoving, setMoving] = useState(false);
  const { id, title } = note;
  const addInside = useNewNote(id);
  const isPrivate = note.visibility === 'PRIVATE';
  const toggleSharing = () => updateNote(id, { visibility: isPrivate ? 'TEAM' : 'PRIVATE' });
  const remove = () => {
    onDelete?.();
    return deleteRow(notes, id, () => deleteItems([id], title).then(() => note));
  };
  if (!canEdit) return null;
  return (
    <>
      <ActionsMenu name={title}>
        <MenuItem icon={Plus} onClick={addInside}>
          {t('addInside')}
        </MenuItem>
        <MenuItem icon={FolderInput} onClick={() => setMoving(true)}>
          {t('move')}
        </MenuItem>
        {note.parentId && (
          <MenuItem icon={CornerLeftUp} onClick={() => updateNote(id, { parentId: null })}>
            {t('moveOut')}
          </MenuItem>
        )}
        <MenuItem
          icon={isPrivate ? Users : Lock}
          onClick={note.userId === user.id ? toggleSharing : undefined}
        >
          {t(isPrivate ? 'share' : 'makePrivate')}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onClick={remove}>
          {common('delete')}
        </MenuItem>
      </ActionsMenu>
      {isMoving && (
        <ItemPicker
          title={t('move')}
          types={NOTES}
          without={[id]}
          onPick={(parent) => void updateNote(id, { parentId: parent.id })}
          onClose={() => setMoving(false)}
        />
      )}
    </>
  );
}
