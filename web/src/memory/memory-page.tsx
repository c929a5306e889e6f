import { Link, useNavigate, useParams } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { PageBody, PageHeader, Rows, Section } from '../frame/page.tsx';
import { MemoryDocument, type MemoryFragment } from '../generated/graphql.ts';
import { formatInstant } from '../i18n/format.ts';
import { useLoad } from '../live/use-load.ts';
import { Badge } from '../ui/marks.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { MemoryActions, originInWords, ScopeBadge } from './memory-parts.tsx';
import { t } from './strings.ts';

function Revision({ revision, now }: { revision: MemoryFragment['history'][number]; now: string }) {
  const { content, state, conversation, message, createdAt } = revision;
  return (
    <div className="flex flex-col gap-1 px-4 py-3">
      <p
        className={clsx(
          'wrap-anywhere',
          (content !== now || state === 'RETIRED') && 'text-muted line-through',
        )}
      >
        {content}
      </p>
      {message && (
        <blockquote className="line-clamp-3 border-l-2 pl-3 text-soft wrap-anywhere">
          {message.text}
        </blockquote>
      )}
      <p className="text-xs text-muted wrap-anywhere">
        {originInWords(revision)} · {formatInstant(createdAt)}
        {conversation && (
          <>
            {' · '}
            <Link
              to="/chats/{-$chatId}"
              params={{ chatId: conversation.id }}
              search={{ message: message?.id }}
              className="link"
            >
              {conversation.title || common('untitledChat')}
            </Link>
          </>
        )}
      </p>
    </div>
  );
}

function MemoryView({ memory }: { memory: MemoryFragment }) {
  const { content, state, scene, confidence } = memory;
  return (
    <PageBody>
      <div className="flex flex-col gap-3">
        <p className="text-lg font-medium wrap-anywhere">{content}</p>
        <div className="flex flex-wrap items-center gap-2 text-xs text-muted">
          <ScopeBadge memory={memory} />
          {memory.pinned && <Badge>{t('pinned')}</Badge>}
          {state !== 'ACTIVE' && <Badge tone="warning">{t(state)}</Badge>}
          {[scene, t('confidence', { percent: Math.round(confidence * 100) })]
            .filter(Boolean)
            .join(' · ')}
        </div>
      </div>
      <Section title={t('history')}>
        <Rows>
          {memory.history.map((revision) => (
            <Revision
              key={`${revision.createdAt} ${revision.content}`}
              revision={revision}
              now={content}
            />
          ))}
        </Rows>
      </Section>
    </PageBody>
  );
}

export function MemoryPage() {
  const { memoryId: id } = useParams({ from: '/app/memory/$memoryId' });
  const navigate = useNavigate();
  const load = useCallback(async () => (await query(MemoryDocument, { id })).memory, [id]);
  const result = useLoad(`memories/${id}`, load);
  const memory = result.error ? undefined : result.data;
  return (
    <>
      <PageHeader parent="memory" title={memory ? t(memory.kind) : common('memory')}>
        {memory && <MemoryActions memory={memory} onGone={() => navigate({ to: '/memory' })} />}
      </PageHeader>
      <Loaded result={result}>{(loaded) => <MemoryView memory={loaded} />}</Loaded>
    </>
  );
}
