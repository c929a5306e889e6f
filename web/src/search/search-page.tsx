import { useNavigate, useSearch } from '@tanstack/react-router';
import { Search, SearchX } from 'lucide-react';
import { type MouseEvent, useState } from 'react';
import { AskAgentButton, PageHeader } from '../frame/page.tsx';
import type { HitFragment } from '../generated/graphql.ts';
import { recentUtcDays } from '../i18n/format.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { Button } from '../ui/button.tsx';
import { optionsOf, Select } from '../ui/fields.tsx';
import { useRowKeys } from '../ui/row-keys.ts';
import { EmptyState, Loaded, Skeleton } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { Hit, hrefOf } from './hit.tsx';
import { t } from './strings.ts';
import { useHits } from './use-search.ts';

const KINDS = ['CARD', 'EVENT', 'NOTE', 'FILE', 'CANVAS', 'MESSAGE', 'MEMORY'] as const;
const TIMES = ['week', 'month', 'year'] as const;
const DAYS = { week: 7, month: 31, year: 366 };
const PAGE_SIZE = 25;
const MAX_HITS = 100;

function useFilters() {
  const search = useSearch({ from: '/app/search' });
  const navigate = useNavigate();
  const set = (filter: typeof search) =>
    void navigate({ to: '/search', search: { ...search, ...filter }, replace: true });
  const kind = KINDS.find((each) => each === search.kind);
  const time = TIMES.find((each) => each === search.time);
  return { q: search.q ?? '', project: search.project, kind, time, set };
}

function Filters() {
  const { q, kind, project, time, set } = useFilters();
  const projects = useProjects().data ?? [];
  // The address follows a moment later, too late for an input method.
  const [typed, setTyped] = useState({ text: q, followed: q });
  const [isFocused, setFocused] = useState(false);
  if (typed.followed !== q) setTyped({ text: isFocused ? typed.text : q, followed: q });
  return (
    <search className="flex flex-wrap items-center gap-1.5 border-b py-1.5 pr-2 pl-4">
      <input
        type="search"
        autoFocus
        aria-label={t('search')}
        placeholder={t('hint')}
        value={typed.text}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onChange={({ target: { value } }) => {
          setTyped({ ...typed, text: value });
          set({ q: value });
        }}
        onKeyDown={({ key }) => {
          if (key === 'ArrowDown' || key === 'Enter')
            document.querySelector<HTMLElement>('[data-row]')?.focus();
        }}
        className="h-8 min-w-0 flex-1 basis-full text-base outline-none @xl:basis-0 [&::-webkit-search-cancel-button]:hidden"
      />
      <Select
        quiet
        aria-label={t('kind')}
        value={kind ?? ''}
        options={[{ value: '', label: t('anyKind') }, ...optionsOf(KINDS, t)]}
        onChange={(value) => set({ kind: value })}
      />
      <Select
        quiet
        aria-label={t('project')}
        value={project ?? ''}
        options={[
          { value: '', label: t('anyProject') },
          ...projects.map(({ id, name }) => ({ value: id, label: name })),
        ]}
        onChange={(value) => set({ project: value })}
      />
      <Select
        quiet
        aria-label={t('time')}
        value={time ?? ''}
        options={[{ value: '', label: t('anyTime') }, ...optionsOf(TIMES, t)]}
        onChange={(value) => set({ time: value })}
      />
    </search>
  );
}

function HitLink({ hit }: { hit: HitFragment }) {
  const navigate = useNavigate();
  const href = hrefOf(hit);
  const follow = (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    void navigate({ href });
  };
  return (
    <li>
      <a
        data-row
        href={href}
        onClick={follow}
        className="flex gap-3 rounded-md px-3 py-2.5 hover:bg-hover"
      >
        <Hit hit={hit} />
      </a>
    </li>
  );
}

function Results() {
  const { q, kind, project, time, set } = useFilters();
  const [first, setFirst] = useState(PAGE_SIZE);
  const since = time && recentUtcDays(DAYS[time] + 1)[0];
  const result = useHits({ query: q, first, kinds: kind, projectId: project, since });
  if (!q.trim())
    return <EmptyState icon={Search} title={t('start')} description={t('startHint')} />;
  return (
    <Loaded result={result.error ? { ...result, data: undefined } : result}>
      {({ text, hits }) =>
        hits.length > 0 ? (
          <div className="relative min-h-0 flex-1 overflow-y-auto">
            <div className="mx-auto flex max-w-3xl flex-col gap-2 px-1 py-3">
              <ul aria-label={t('results')}>
                {hits.map((hit) => (
                  <HitLink key={hit.id} hit={hit} />
                ))}
              </ul>
              {hits.length === first && first < MAX_HITS && (
                <Button className="self-center" onClick={() => setFirst(first + PAGE_SIZE)}>
                  {common('showMore')}
                </Button>
              )}
            </div>
          </div>
        ) : text === q ? (
          <EmptyState icon={SearchX} title={t('nothing')} description={t('nothingHint')}>
            {(kind ?? project ?? time) && (
              <Button onClick={() => set({ kind: '', project: '', time: '' })}>
                {t('clearFilters')}
              </Button>
            )}
          </EmptyState>
        ) : (
          <Skeleton />
        )
      }
    </Loaded>
  );
}

export function SearchPage() {
  useRowKeys();
  return (
    <>
      <PageHeader title={t('search')}>
        <AskAgentButton />
      </PageHeader>
      <Filters />
      <Results />
    </>
  );
}
