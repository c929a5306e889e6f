import { useNavigate } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { formatCount, formatInstant, formatUsd } from '../i18n/format.ts';
import { useMembers } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { type Option, optionsOf, Select } from '../ui/fields.tsx';
import { filterNames, type FilterSearch } from './filter-names.ts';
import { type Period, periods, statuses, useChoices, useFilter, useLiveTraces } from './filters.ts';
import { channelName } from './run-facts.tsx';
import { t } from './strings.ts';

const PICKERS = ['status', 'agent', 'person', 'model', 'tool', 'channel', 'took', 'cost'] as const;
const NO_FILTER = Object.fromEntries(filterNames.map((name) => [name, undefined]));

function useOptions() {
  const choices = useChoices();
  const members = useMembers().data ?? [];
  useLiveTraces('trace-choices', 10_000);
  return {
    status: optionsOf(statuses, t),
    agent: choices?.agents.map(({ key, name }) => ({ value: key, label: name })),
    person: members.map(({ user }) => ({ value: user.id, label: user.name })),
    model: optionsOf(choices?.models ?? [], String),
    tool: optionsOf(choices?.tools ?? [], String),
    channel: optionsOf(choices?.channels ?? [], channelName),
    took: optionsOf(
      ['1000', '10000', '60000', '600000'],
      (ms) => `≥ ${formatCount(Number(ms) / 1000)} s`,
    ),
    cost: optionsOf(['0.001', '0.01', '0.1', '1'], (usd) => `≥ ${formatUsd(Number(usd))}`),
  };
}

export function FilterBar({
  defaultPeriod,
  onlyTime,
}: {
  defaultPeriod?: Period;
  onlyTime?: boolean;
}) {
  const { search, period, isFiltered } = useFilter(defaultPeriod);
  const navigate = useNavigate();
  const options = useOptions();
  const set = (change: FilterSearch) =>
    void navigate({ to: '.', search: (now) => ({ ...now, ...change }), replace: true });
  const chip = (label: string, change: FilterSearch) => (
    <Button variant="ghost" aria-pressed onClick={() => set(change)}>
      {label}
      <X className="size-3" />
    </Button>
  );
  const times: Option[] = [
    ...(defaultPeriod ? [] : [{ value: '', label: t('anyTime') }]),
    ...optionsOf(periods, t),
  ];
  return (
    <div
      role="group"
      aria-label={t('filters')}
      className="flex shrink-0 items-center gap-1 overflow-x-auto border-b px-2 py-1.5 *:shrink-0 md:flex-wrap"
    >
      {search.conversation && chip(t('oneConversation'), { conversation: undefined })}
      {search.from ? (
        chip([search.from, search.to].flatMap((at) => (at ? formatInstant(at) : [])).join(' – '), {
          from: undefined,
          to: undefined,
        })
      ) : (
        <Select
          quiet
          aria-label={t('time')}
          options={times}
          value={period ?? ''}
          onChange={(value) => set({ period: value })}
        />
      )}
      {!onlyTime &&
        PICKERS.map((name) => {
          const value = search[name] ?? '';
          const known: Option[] = [{ value: '', label: t(name) }, ...(options[name] ?? [])];
          const isKnown = known.some((option) => option.value === value);
          return (
            <span
              key={name}
              className={clsx('flex max-w-56 rounded-md', value && 'bg-selected font-medium')}
            >
              <Select
                quiet
                aria-label={t(name)}
                options={isKnown ? known : [...known, { value, label: `${t(name)}…` }]}
                value={value}
                onChange={(chosen) => set({ [name]: chosen })}
              />
            </span>
          );
        })}
      {isFiltered && (
        <Button variant="ghost" onClick={() => set(NO_FILTER)}>
          {t('clearFilters')}
        </Button>
      )}
    </div>
  );
}
