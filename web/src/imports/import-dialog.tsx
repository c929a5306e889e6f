import { skipToken, useQuery } from '@apollo/client/react';
import { Upload } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { mutate } from '../api/client.ts';
import { describeError } from '../api/errors.ts';
import { sendFile } from '../files/send-file.ts';
import {
  CancelImportDocument,
  ImportDocument,
  type ImportFragment,
  StartImportDocument,
} from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { t } from './strings.ts';

const POLL_MS = 400;
const tones = { DONE: 'success', FAILED: 'danger', CANCELLED: 'warning' } as const;

interface ImportDialogProps {
  title: string;
  description: string;
  /** For the file picker, such as `.ics`. The server tells the format from the content. */
  accept: string;
  onDone?: (createdIds: string[]) => void;
  onClose: () => void;
}

type Job = { name: string; abort: AbortController; id?: string };

function useImport(onDone: ImportDialogProps['onDone']) {
  const [job, setJob] = useState<Job | null>(null);
  const [error, setError] = useState<unknown>(null);
  const { data, stopPolling } = useQuery(
    ImportDocument,
    job?.id ? { variables: { id: job.id }, pollInterval: POLL_MS } : skipToken,
  );
  const found = job?.id === data?.import.id ? data?.import : undefined;
  const ended = found?.status === 'RUNNING' ? undefined : found;
  const finish = useEffectEvent(({ status, createdIds }: ImportFragment) => {
    stopPolling();
    if (status === 'DONE') onDone?.(createdIds);
  });
  useEffect(() => ended && finish(ended), [ended]);
  const start = async (file: File) => {
    const next = { name: file.name, abort: new AbortController() };
    setError(null);
    setJob(next);
    try {
      const { id: fileId } = await sendFile(file, {}, { signal: next.abort.signal });
      setJob({ ...next, id: (await mutate(StartImportDocument, { fileId })).startImport.id });
    } catch (cause) {
      setJob(null);
      if (!next.abort.signal.aborted) setError(cause);
    }
  };
  const stop = () =>
    job?.id ? attempt(mutate(CancelImportDocument, { id: job.id })) : job?.abort.abort();
  return { running: ended ? null : job, found, error, start, stop };
}

function Report({ status, problem, done, skipped, skippedCount }: ImportFragment) {
  if (status === 'RUNNING') return null;
  const title = t('skipped', { count: skippedCount });
  return (
    <>
      <Notice
        tone={tones[status]}
        title={t(status)}
        description={problem ?? t('entries', { count: done })}
      />
      {skippedCount > 0 && (
        <section aria-label={title}>
          <h3 className="mb-1.5 font-medium">{title}</h3>
          <ul className="panel divide-y text-soft">
            {[...new Set(skipped)].map((reason) => (
              <li key={reason} className="px-3 py-1.5 wrap-anywhere">
                {reason}
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

/** Uploads a file of any format that the server reads, and follows its import to the report. */
export function ImportDialog({ accept, onDone, ...dialog }: ImportDialogProps) {
  const { running, found, error, start, stop } = useImport(onDone);
  return (
    <Dialog {...dialog}>
      <div className="flex flex-col gap-4">
        {running ? (
          <label className="flex flex-col gap-2">
            <span className="truncate font-medium">{t('importing', { name: running.name })}</span>
            <progress
              className="h-2 w-full accent-ink"
              value={found?.total ? found.done : undefined}
              max={found?.total ?? 1}
            />
            <span className="text-xs text-muted">{t('goesOn')}</span>
          </label>
        ) : (
          <label className="relative flex flex-col items-center gap-2 rounded-lg border border-dashed border-line-strong py-8 text-soft hover:bg-hover has-focus-visible:outline-2">
            <Upload />
            {t('choose')}
            <input
              type="file"
              accept={accept}
              className="absolute inset-0 cursor-pointer opacity-0"
              onChange={({ target }) => target.files?.[0] && void start(target.files[0])}
            />
          </label>
        )}
        {error !== null && <Notice tone="danger" {...describeError(error)} />}
        {found && <Report {...found} />}
        <div className="flex justify-end gap-2">
          {running && (
            <Button size="medium" onClick={stop}>
              {t('stop')}
            </Button>
          )}
          <Button size="medium" onClick={dialog.onClose}>
            {common('close')}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
