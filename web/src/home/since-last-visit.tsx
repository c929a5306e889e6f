import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import { client, query } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  ChangesSinceDocument,
  NoteVisitDocument,
  type ChangesSinceQuery,
} from '../generated/graphql.ts';
import { formatInstant, formatRecent } from '../i18n/format.ts';
import { placeOf } from '../inbox/places.ts';
import { useLoad } from '../live/use-load.ts';
import { AgentAvatar, Avatar } from '../ui/marks.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

const ROWS_SHOWN = 6;

async function loadChanges() {
  // Not through `mutate`, which would count it as an edit and end the chance to redo.
  const { data } = await client.mutate({ mutation: NoteVisitDocument });
  const since = data?.noteVisit ?? new Date().toISOString();
  return { since, entries: (await query(ChangesSinceDocument, { since })).changesSince };
}

function Entry({ at, user, agent, change }: ChangesSinceQuery['changesSince'][number]) {
  const { action, label, item } = change;
  const commentedOn = item?.type === 'COMMENT' && action === 'CREATED' ? item.container : null;
  const verb = commentedOn ? 'commented' : action;
  const content = (
    <>
      {agent ? <AgentAvatar /> : <Avatar name={user.name} />}
      <span className="flex-1 truncate text-muted">
        {t(verb, { name: (agent ?? user).name })}{' '}
        <span className="font-medium text-ink">{commentedOn?.label ?? label}</span>
      </span>
      <span className="shrink-0 text-xs text-muted">{formatRecent(at)}</span>
    </>
  );
  if (!item || item.inTrash) return <div className="row px-4">{content}</div>;
  return (
    <Link {...placeOf(item)} className="row px-4 hover:bg-hover">
      {content}
    </Link>
  );
}

export function SinceLastVisit() {
  const { data } = useLoad('changes', loadChanges);
  const [showsAll, setShowsAll] = useState(false);
  if (!data?.entries.length) return null;
  const shown = showsAll ? data.entries : data.entries.slice(0, ROWS_SHOWN);
  const more = shown.length < data.entries.length && (
    <button type="button" className="text-muted hover:text-ink" onClick={() => setShowsAll(true)}>
      {common('showMore')}
    </button>
  );
  return (
    <Section title={t('sinceLastVisit')} description={formatInstant(data.since)} action={more}>
      <Rows>
        {shown.map((entry) => (
          <Entry key={entry.change.id} {...entry} />
        ))}
      </Rows>
    </Section>
  );
}
