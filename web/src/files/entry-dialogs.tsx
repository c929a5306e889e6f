import { ChevronLeft, Download, FolderInput, Pencil, Trash2 } from 'lucide-react';
import { useCallback, useState } from 'react';
import { useLoad } from '../live/use-load.ts';
import { folders, useRows } from '../live/workspace.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { type Entry, isFile, loadFolders, sortedIn } from './entries.ts';
import { createFolders, download, move, nameOfAll, remove, rename } from './file-edits.ts';
import { FileIcon } from './file-icon.tsx';
import { TopSelect, usePath } from './place-path.tsx';
import { t } from './strings.ts';

export type Asking =
  | { to: 'rename'; entry: Entry }
  | { to: 'move'; entries: Entry[] }
  | { to: 'create'; placeId: string };

/** Without `ask`, it offers only what a reader may do. */
export function EntryMenuItems({ entry, ask }: { entry: Entry; ask?: (asking: Asking) => void }) {
  return (
    <>
      <MenuItem icon={Download} onClick={() => download([entry])}>
        {t(isFile(entry) ? 'download' : 'downloadZip')}
      </MenuItem>
      {ask && (
        <>
          <MenuItem icon={Pencil} onClick={() => ask({ to: 'rename', entry })}>
            {common('rename')}
          </MenuItem>
          <MenuItem icon={FolderInput} onClick={() => ask({ to: 'move', entries: [entry] })}>
            {t('move')}
          </MenuItem>
          <MenuSeparator />
          <MenuItem danger icon={Trash2} onClick={() => remove([entry])}>
            {common('delete')}
          </MenuItem>
        </>
      )}
    </>
  );
}

function MoveDialog({ entries, onClose }: { entries: Entry[]; onClose: () => void }) {
  const from = entries[0]?.placeId;
  const [placeId, setPlaceId] = useState(from ?? 'mine');
  const path = usePath(placeId).data ?? [];
  const above = path.at(-2);
  const result = useLoad(
    `folders/${placeId}`,
    useCallback(() => loadFolders(placeId), [placeId]),
  );
  const moving = new Set(entries.map(({ id }) => id));
  const offered = sortedIn(useRows(folders), placeId).filter(({ id }) => !moving.has(id));
  const moveHere = () => {
    move(entries, placeId);
    onClose();
  };
  return (
    <Dialog title={t('moveNamed', { name: nameOfAll(entries) })} onClose={onClose}>
      <div className="mb-2 flex h-8 items-center gap-1">
        {above ? (
          <>
            <IconButton
              icon={ChevronLeft}
              label={common('back')}
              onClick={() => setPlaceId(above.id)}
            />
            <span className="truncate">{path.map(({ name }) => name).join(' / ')}</span>
          </>
        ) : (
          path.length > 0 && <TopSelect value={placeId} onChange={setPlaceId} />
        )}
      </div>
      <div className="h-64 overflow-y-auto rounded-lg border">
        <Loaded result={result}>
          {() =>
            offered.length === 0 ? (
              <p className="p-6 text-center text-muted">{t('noFolders')}</p>
            ) : (
              offered.map((folder) => (
                <button
                  key={folder.id}
                  type="button"
                  className="row w-full hover:bg-hover"
                  onClick={() => setPlaceId(folder.id)}
                >
                  <FileIcon entry={folder} className="size-4" />
                  <span className="truncate">{folder.name}</span>
                </button>
              ))
            )
          }
        </Loaded>
      </div>
      <div className="mt-4 flex justify-end gap-2">
        <Button size="medium" variant="ghost" onClick={onClose}>
          {common('cancel')}
        </Button>
        <Button size="medium" variant="primary" disabled={placeId === from} onClick={moveHere}>
          {t('moveHere')}
        </Button>
      </div>
    </Dialog>
  );
}

export function EntryDialog({ asking, onClose }: { asking: Asking; onClose: () => void }) {
  if (asking.to === 'move') return <MoveDialog entries={asking.entries} onClose={onClose} />;
  const isNew = asking.to === 'create';
  const submit = async (name: string) =>
    isNew ? createFolders([name], asking.placeId) : void rename(asking.entry, name);
  return (
    <FormDialog
      title={isNew ? t('newFolder') : common('rename')}
      submitLabel={isNew ? t('create') : common('save')}
      onClose={onClose}
      onSubmit={(values) => submit(values.text('name').trim())}
    >
      <TextField
        required
        name="name"
        label={common('name')}
        maxLength={255}
        autoComplete="off"
        defaultValue={isNew ? '' : asking.entry.name}
        onFocus={({ target }) =>
          target.setSelectionRange(0, target.value.replace(/(?<=.)\.\w+$/, '').length)
        }
      />
    </FormDialog>
  );
}
