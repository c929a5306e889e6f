import { Link } from '@tanstack/react-router';
import { Brain, CloudOff } from 'lucide-react';
import { keepChat } from '../frame/frame-state.ts';
import type { MemoryLineFragment, RunFragment } from '../generated/graphql.ts';
import { Disclosure } from '../ui/disclosure.tsx';
import { t } from './strings.ts';

function MemoryLink({ memory }: { memory: MemoryLineFragment }) {
  return (
    <Link
      to="/memory/$memoryId"
      params={{ memoryId: memory.id }}
      search={keepChat}
      className="block truncate py-0.75 hover:underline"
    >
      {memory.content}
    </Link>
  );
}

/** Where an answer cites a memory. */
export function Citation({ memoryId }: { memoryId: string }) {
  return (
    <Link
      to="/memory/$memoryId"
      params={{ memoryId }}
      search={keepChat}
      aria-label={t('cited')}
      title={t('cited')}
      className="rounded-sm px-0.5 text-muted hover:bg-hover hover:text-ink"
    >
      <Brain className="inline size-3.5 align-[-2px]" />
    </Link>
  );
}

export function Recalled({ run: { recalled, memoryUnavailable } }: { run: RunFragment }) {
  if (memoryUnavailable) {
    return (
      <p className="flex items-center gap-2 text-warning">
        <CloudOff className="size-3.5" />
        {t('unavailable')}
      </p>
    );
  }
  if (recalled.length === 0) return null;
  const summary = (
    <>
      <Brain className="size-3.5" />
      {t('recalled', { count: recalled.length })}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <div className="border-l-2 pl-3 text-soft">
        {recalled.map((memory) => (
          <MemoryLink key={memory.id} memory={memory} />
        ))}
      </div>
    </Disclosure>
  );
}

const verbs = { ACTIVE: 'remembered', UNCONFIRMED: 'UNCONFIRMED', RETIRED: 'forgot' } as const;

/** Rows of a receipt. */
export function Learned({ memories }: { memories: MemoryLineFragment[] }) {
  return memories.map((memory) => (
    <li key={memory.id} className="flex items-center gap-2">
      <span className="shrink-0 text-xs text-muted">{t(verbs[memory.state])}</span>
      <MemoryLink memory={memory} />
    </li>
  ));
}
