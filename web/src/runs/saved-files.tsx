import { Link } from '@tanstack/react-router';
import { Download } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { FileIcon } from '../files/file-icon.tsx';
import { SavedFileDocument } from '../generated/graphql.ts';
import { formatBytes } from '../i18n/format.ts';
import { useLoad } from '../live/use-load.ts';
import { iconButtonClass } from '../ui/button.tsx';
import type { Call } from './run-progress.ts';
import { t } from './strings.ts';

/** Matched in the text, because an event carries only the head of a call's result. */
const FILE_LINK = /"link":"\/file\/([\da-f-]{36})"/g;
const PICTURE = /^image\/(png|jpeg|gif|webp|avif|svg\+xml)$/;

/** Nothing shows for a file that has been deleted, or that the reader may not see. */
function SavedFile({ id }: { id: string }) {
  const load = useCallback(async () => (await query(SavedFileDocument, { id })).file, [id]);
  const { data: file, error } = useLoad(`items/${id}/saved`, load);
  if (!file || error) return null;
  const { name, mediaType } = file;
  const src = `/files/${id}?version=${file.versionCount}`;
  const page = { to: '/file/$fileId', params: { fileId: id } } as const;
  return (
    <figure className="my-1.5 w-full max-w-lg overflow-hidden rounded-lg border bg-raised">
      {PICTURE.test(mediaType) && (
        <Link {...page} tabIndex={-1} className="block border-b bg-sunken">
          <img src={src} alt={name} className="aspect-video w-full object-contain" />
        </Link>
      )}
      <figcaption className="flex h-10 items-center gap-2 pr-1.5 pl-3">
        {!PICTURE.test(mediaType) && <FileIcon entry={file} className="size-4" />}
        <Link {...page} className="truncate font-medium hover:underline">
          {name}
        </Link>
        <span className="mr-auto shrink-0 text-xs text-muted">{formatBytes(file.sizeBytes)}</span>
        <a
          href={src}
          download={name}
          aria-label={t('downloadFile', { name })}
          className={iconButtonClass}
        >
          <Download className="size-3.5" />
        </a>
      </figcaption>
    </figure>
  );
}

/** The workspace files that a call saved. */
export function SavedFiles({ result }: Pick<Call, 'result'>) {
  if (result?.outcome !== 'OK') return null;
  const ids = new Set([...result.output.matchAll(FILE_LINK)].flatMap(([, id]) => id ?? []));
  return [...ids].map((id) => <SavedFile key={id} id={id} />);
}
