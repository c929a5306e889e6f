import { useNavigate, useSearch } from '@tanstack/react-router';
import { Brain, Download, Plus, SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { query } from '../api/client.ts';
import { PageHeader } from '../frame/page.tsx';
import { LearnsFromMeDocument } from '../generated/graphql.ts';
import { useLoad, usePages } from '../live/use-load.ts';
import { useViewer } from '../session/viewer.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { optionsOf, Select } from '../ui/fields.tsx';
import { useKeys } from '../ui/keys.ts';
import { useRowKeys } from '../ui/row-keys.ts';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { exportMemories, memoryPages, SCOPES, setLearning } from './memory-data.ts';
import { AddMemoryDialog } from './memory-dialogs.tsx';
import { MemoryRow } from './memory-parts.tsx';
import { t } from './strings.ts';

const readUnconfirmed = memoryPages({ state: 'UNCONFIRMED' });
const readLearning = async () => (await query(LearnsFromMeDocument, {})).learnsFromMe;

function useFilter() {
  const search = useSearch({ from: '/app/memory' });
  const navigate = useNavigate();
  const set = (filter: typeof search) =>
    void navigate({ to: '/memory', search: { ...search, ...filter }, replace: true });
  return { ...search, set };
}

function LearningSwitch() {
  const { data: isOn } = useLoad('memories/learning', readLearning);
  if (isOn === undefined) return null;
  return (
    <label className="flex h-7 shrink-0 items-center gap-2 px-2 text-soft">
      <input
        type="checkbox"
        className="size-3.5 accent-ink"
        checked={isOn}
        onChange={() => attempt(setLearning(!isOn))}
      />
      {t('learnFromMe')}
    </label>
  );
}

function Filters() {
  const { q = '', scope = '', state = '', set } = useFilter();
  // The address follows a moment later, too late for an input method.
  const [typed, setTyped] = useState(q);
  const type = (text: string) => {
    setTyped(text);
    set({ q: text });
  };
  return (
    <div className="flex flex-wrap items-center gap-x-1.5 border-b px-2 py-1.5">
      <input
        type="search"
        className="h-7 min-w-0 grow basis-full sm:basis-60 pl-2 outline-none"
        aria-label={t('search')}
        placeholder={t('search')}
        maxLength={200}
        value={typed}
        onChange={(event) => type(event.target.value)}
      />
      <Select
        quiet
        aria-label={t('scope')}
        value={scope}
        options={[{ value: '', label: t('anyScope') }, ...optionsOf(SCOPES, (each) => t(each))]}
        onChange={(chosen) => set({ scope: chosen })}
      />
      <Select
        quiet
        aria-label={t('state')}
        value={state}
        options={[
          { value: '', label: t('ACTIVE') },
          { value: 'RETIRED', label: t('RETIRED') },
        ]}
        onChange={(chosen) => set({ state: chosen })}
      />
      <LearningSwitch />
    </div>
  );
}

function Unconfirmed() {
  const nodes = usePages('memories/unconfirmed', readUnconfirmed).data?.nodes ?? [];
  if (nodes.length === 0) return null;
  return (
    <section aria-label={t('waiting')} className="bg-sunken">
      <div className="border-b px-4 py-2.5">
        <h2 className="font-medium text-warning">{t('waiting')}</h2>
        <p className="text-xs text-muted">{t('waitingHint')}</p>
      </div>
      <ul>
        {nodes.map((memory) => (
          <MemoryRow key={memory.id} memory={memory} />
        ))}
      </ul>
    </section>
  );
}

function MemoryList({ addButton }: { addButton: ReactNode }) {
  const { q, scope, state } = useFilter();
  const readPage = useMemo(
    () =>
      memoryPages({
        query: q,
        scope: SCOPES.find((each) => each === scope),
        state: state === 'RETIRED' ? state : 'ACTIVE',
      }),
    [q, scope, state],
  );
  const result = usePages('memories', readPage);
  const empty =
    q || scope || state ? (
      <EmptyState icon={SearchX} title={t('noMatch')} />
    ) : (
      <EmptyState icon={Brain} title={t('empty')} description={t('emptyHint')}>
        {addButton}
      </EmptyState>
    );
  return (
    <Loaded result={result}>
      {({ nodes, hasMore }) => (
        <>
          <ul className="empty:hidden">
            {nodes.map((memory) => (
              <MemoryRow key={memory.id} memory={memory} />
            ))}
          </ul>
          {nodes.length === 0 && empty}
          {hasMore && (
            <Button className="my-3 self-center" onClick={result.showMore}>
              {common('showMore')}
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}

export function MemoriesPage() {
  const { canEdit } = useViewer();
  const { create, set } = useFilter();
  const add = () => set({ create: 'memory' });
  useKeys({ c: canEdit && add });
  useRowKeys();
  const addButton = canEdit && (
    <Button variant="primary" onClick={add}>
      <Plus />
      {t('add')}
    </Button>
  );
  return (
    <>
      <PageHeader title={common('memory')}>
        <IconButton icon={Download} label={t('export')} onClick={() => attempt(exportMemories())} />
        {addButton}
      </PageHeader>
      <Filters />
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <Unconfirmed />
        <MemoryList addButton={addButton} />
      </div>
      {create && canEdit && <AddMemoryDialog onClose={() => set({ create: undefined })} />}
    </>
  );
}
