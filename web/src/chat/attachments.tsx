import { FileText, X } from 'lucide-react';
import { useState } from 'react';
import { sendFile } from '../files/send-file.ts';
import type { MessageFragment } from '../generated/graphql.ts';
import { IconButton } from '../ui/button.tsx';
import { Spinner } from '../ui/marks.tsx';
import { showError, showToast } from '../ui/toasts.tsx';
import { t } from './strings.ts';

const MAX_FILES = 10;
const chipClass = 'flex h-7 max-w-56 items-center gap-1.5 rounded-md border bg-raised pl-2 text-xs';

export interface Upload {
  file: File;
  abort: AbortController;
  /** Set once the server has it. */
  id?: string;
}

/** The files of a message that is being written. Each is uploaded as soon as it is added. */
export function useUploads() {
  const [uploads, setUploads] = useState<Upload[]>([]);
  const remove = ({ abort }: Upload) => {
    abort.abort();
    setUploads((all) => all.filter((other) => other.abort !== abort));
  };
  const start = async (upload: Upload) => {
    setUploads((all) => [...all, upload]);
    try {
      const { id } = await sendFile(upload.file, {}, { signal: upload.abort.signal });
      setUploads((all) => all.map((other) => (other === upload ? { ...upload, id } : other)));
    } catch (error) {
      if (!upload.abort.signal.aborted) showError(error);
      remove(upload);
    }
  };
  const add = (files: FileList) => {
    const room = MAX_FILES - uploads.length;
    if (files.length > room) showToast(t('tooManyFiles', { count: MAX_FILES }));
    for (const file of [...files].slice(0, room))
      void start({ file, abort: new AbortController() });
  };
  return { uploads, setUploads, add, remove };
}

export function UploadChip({ upload, onRemove }: { upload: Upload; onRemove: () => void }) {
  return (
    <span aria-busy={!upload.id} className={chipClass}>
      {upload.id ? <FileText className="size-3.5 text-muted" /> : <Spinner />}
      <span className="truncate">{upload.file.name}</span>
      <IconButton
        icon={X}
        label={t('removeFile', { name: upload.file.name })}
        className="size-6! [&_svg]:size-3"
        onClick={onRemove}
      />
    </span>
  );
}

export function Attachment({ id, name, mediaType }: MessageFragment['attachments'][number]) {
  const href = `/files/${id}`;
  return /^image\/(png|jpeg|gif|webp)$/.test(mediaType) ? (
    <a href={href} target="_blank">
      <img src={href} alt={name} className="h-28 max-w-56 rounded-lg border object-cover" />
    </a>
  ) : (
    <a href={href} download={name} className={`${chipClass} pr-2 hover:bg-hover`}>
      <FileText className="size-3.5 text-muted" />
      <span className="truncate">{name}</span>
    </a>
  );
}
