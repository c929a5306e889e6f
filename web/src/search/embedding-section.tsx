import { Pencil, RefreshCw, ScanSearch, Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import { mutate, query } from '../api/client.ts';
import { Section } from '../frame/page.tsx';
import {
  EmbeddingDocument,
  type EmbeddingQuery,
  RebuildSearchDocument,
  RemoveEmbeddingModelDocument,
  SetEmbeddingModelDocument,
} from '../generated/graphql.ts';
import { formatCount } from '../i18n/format.ts';
import { refresh, useLoad } from '../live/use-load.ts';
import { t as models } from '../models/strings.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

const PROGRESS_POLL_MS = 1500;

const load = () => query(EmbeddingDocument, {});
const reload = () => refresh('embedding');

function save(values: FormValues) {
  const input = {
    baseUrl: values.text('baseUrl').trim(),
    model: values.text('model'),
    apiKey: values.optional('apiKey') ?? undefined,
    priceUsd: values.number('price'),
  };
  return mutate(SetEmbeddingModelDocument, { input }).then(reload);
}

function EmbeddingDialog({
  saved,
  onClose,
}: {
  saved: EmbeddingQuery['embeddingModel'];
  onClose: () => void;
}) {
  return (
    <FormDialog
      title={t('embeddingModel')}
      description={t('dialogHint')}
      submitLabel={common('save')}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField
        label={models('baseUrl')}
        name="baseUrl"
        type="url"
        placeholder="http://localhost:11434/v1"
        defaultValue={saved?.baseUrl ?? ''}
        required
      />
      <TextField
        label={models('apiKey')}
        name="apiKey"
        type="password"
        autoComplete="new-password"
        placeholder={models(saved?.hasKey ? 'keyKept' : 'optional')}
      />
      <TextField
        label={models('model')}
        name="model"
        autoComplete="off"
        placeholder="bge-m3"
        defaultValue={saved?.model}
        required
      />
      <TextField
        label={t('price')}
        name="price"
        type="number"
        min={0}
        step="any"
        placeholder={models('optional')}
        defaultValue={saved?.priceUsd ?? ''}
      />
    </FormDialog>
  );
}

function EmbeddingRow({ embeddingModel: saved, searchStatus }: EmbeddingQuery) {
  const { passageCount, embeddedCount, embeddingProblem } = searchStatus;
  const [dialog, setDialog] = useState<'edit' | 'remove' | 'rebuild' | null>(null);
  const close = () => setDialog(null);
  const isUnderWay = saved !== null && embeddedCount < passageCount;
  useEffect(() => {
    const timer = isUnderWay ? setInterval(reload, PROGRESS_POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [isUnderWay]);
  const [done, total] = [formatCount(embeddedCount), formatCount(passageCount)];
  const counts = saved ? t('progress', { done, total }) : t('passages', { total });
  return (
    <div className="panel">
      <div className="row gap-3 py-2.5 pl-4">
        <ScanSearch className="text-muted" />
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{saved?.model ?? t('noModel')}</p>
          <p className="truncate text-xs text-muted">{counts}</p>
        </div>
        {isUnderWay && (
          <progress
            aria-label={counts}
            value={embeddedCount}
            max={passageCount}
            className="w-24 accent-ink"
          />
        )}
        {!saved && <Button onClick={() => setDialog('edit')}>{t('setUp')}</Button>}
        <ActionsMenu name={t('byMeaning')}>
          {saved && (
            <MenuItem icon={Pencil} onClick={() => setDialog('edit')}>
              {common('edit')}
            </MenuItem>
          )}
          <MenuItem icon={RefreshCw} onClick={() => setDialog('rebuild')}>
            {t('rebuild')}
          </MenuItem>
          {saved && (
            <MenuItem icon={Trash2} danger onClick={() => setDialog('remove')}>
              {t('remove')}
            </MenuItem>
          )}
        </ActionsMenu>
      </div>
      {saved && embeddingProblem && (
        <div className="px-3 pb-3">
          <Notice tone="warning" title={t('paused')} description={embeddingProblem} />
        </div>
      )}
      {dialog === 'edit' && <EmbeddingDialog saved={saved} onClose={close} />}
      {dialog === 'remove' && (
        <FormDialog
          look="danger"
          title={t('remove')}
          description={t('removeHint')}
          submitLabel={t('remove')}
          onSubmit={() => mutate(RemoveEmbeddingModelDocument, {}).then(reload)}
          onClose={close}
        />
      )}
      {dialog === 'rebuild' && (
        <FormDialog
          title={t('rebuild')}
          description={t('rebuildHint')}
          submitLabel={t('rebuild')}
          onSubmit={() => mutate(RebuildSearchDocument, {})}
          onClose={close}
        />
      )}
    </div>
  );
}

/** For admins. */
export function EmbeddingSection() {
  return (
    <Section title={t('byMeaning')} description={t('byMeaningHint')}>
      <Loaded result={useLoad('embedding', load)}>{(data) => <EmbeddingRow {...data} />}</Loaded>
    </Section>
  );
}
