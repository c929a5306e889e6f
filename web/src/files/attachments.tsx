import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { FileUp, FolderOpen, Plus, X } from 'lucide-react';
import { useCallback, useState } from 'react';
import { mutate, query } from '../api/client.ts';
import {
  AttachFilesDocument,
  AttachmentsDocument,
  DetachFilesDocument,
  type EntityType,
  type FileFragment,
} from '../generated/graphql.ts';
import { formatBytes } from '../i18n/format.ts';
import { refreshItems } from '../items/item-data.ts';
import { ItemPicker } from '../items/item-picker.tsx';
import { offerUndo } from '../items/undo-edits.ts';
import { useLoad } from '../live/use-load.ts';
import { useViewer } from '../session/viewer.ts';
import { IconButton } from '../ui/button.tsx';
import { Menu, MenuItem } from '../ui/menu.tsx';
import { Loaded } from '../ui/states.tsx';
import { attempt } from '../ui/toasts.tsx';
import { FileIcon } from './file-icon.tsx';
import { pick, type Picked, uploadAs } from './picking.ts';
import { t } from './strings.ts';
import { useDrop } from './use-drop.ts';

const ONLY_FILES: EntityType[] = ['FILE'];

function Attached({ itemId, file }: { itemId: string; file: FileFragment }) {
  const detach = async () => {
    await mutate(DetachFilesDocument, { itemId, fileIds: [file.id] });
    offerUndo(t('detached', { name: file.name }));
    refreshItems();
  };
  return (
    <div className="group flex h-9 items-center gap-2">
      <FileIcon entry={file} className="size-7 rounded-md border bg-sunken" />
      <Link to="/file/$fileId" params={{ fileId: file.id }} className="truncate hover:underline">
        {file.name}
      </Link>
      <span className="mr-auto shrink-0 text-xs text-muted">{formatBytes(file.sizeBytes)}</span>
      {useViewer().canEdit && (
        <IconButton
          icon={X}
          label={t('detach', { name: file.name })}
          className="on-hover"
          onClick={() => attempt(detach())}
        />
      )}
    </div>
  );
}

/** The files that an item of any kind holds. */
export function Attachments({ id: itemId }: { id: string }) {
  const { canEdit } = useViewer();
  const [isPicking, setPicking] = useState(false);
  const load = useCallback(
    async () => (await query(AttachmentsDocument, { itemId })).attachments,
    [itemId],
  );
  const result = useLoad(`items/${itemId}/attachments`, load);
  const upload = (picked: Picked[]) => uploadAs({ attachTo: itemId }, picked);
  const { isOver, handlers } = useDrop(canEdit ? { onFiles: upload } : {});
  const attach = (id: string) =>
    attempt(mutate(AttachFilesDocument, { itemId, fileIds: [id] }).then(refreshItems));
  if (!canEdit && !result.data?.length) return null;
  return (
    <section
      aria-label={t('attachments')}
      className={clsx(
        'rounded-sm',
        isOver && 'outline-2 outline-offset-4 outline-info outline-dashed',
      )}
      {...handlers}
    >
      <div className="flex h-7 items-center justify-between">
        <h4 className="text-xs font-medium text-muted">{t('attachments')}</h4>
        {canEdit && (
          <Menu trigger={<IconButton icon={Plus} label={t('attach')} />}>
            <MenuItem icon={FileUp} onClick={() => pick('files', upload)}>
              {t('uploadFiles')}
            </MenuItem>
            <MenuItem icon={FolderOpen} onClick={() => setPicking(true)}>
              {t('chooseFile')}
            </MenuItem>
          </Menu>
        )}
      </div>
      <Loaded result={result}>
        {(files) =>
          files.length === 0 ? (
            <p className="text-muted">{t('noAttachments')}</p>
          ) : (
            files.map((file) => <Attached key={file.id} itemId={itemId} file={file} />)
          )
        }
      </Loaded>
      {isPicking && (
        <ItemPicker
          title={t('attach')}
          types={ONLY_FILES}
          without={result.data?.map(({ id }) => id)}
          onPick={({ id }) => attach(id)}
          onClose={() => setPicking(false)}
        />
      )}
    </section>
  );
}
