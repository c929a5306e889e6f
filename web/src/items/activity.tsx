import { Popover } from '@base-ui/react/popover';
import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { History } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { ActivityDocument, type ActivityFragment } from '../generated/graphql.ts';
import { platformName } from '../channels/platform-names.ts';
import { formatInstant, formatRecent } from '../i18n/format.ts';
import { usePages } from '../live/use-load.ts';
import { iconButtonClass } from '../ui/button.tsx';
import { AgentAvatar, Avatar, Badge } from '../ui/marks.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { FieldValue } from './field-value.tsx';
import { nameOf } from './kinds.ts';
import { t } from './strings.ts';
import { actionName, doerName } from './words.ts';

function Values({ field, before, after }: ActivityFragment['values'][number]) {
  // A file's content is logged as its blob's key, which names no item.
  if (field === 'contentId') return <p>{t('newVersion')}</p>;
  // A note shows what changed in its text under Versions.
  if (field === 'markdown') return <p>{t('editedText')}</p>;
  const wasSet = [before].flat().some((value) => value !== null && value !== '');
  return (
    <div className="flex flex-wrap gap-x-2 wrap-anywhere">
      <span className="text-muted first-letter:uppercase">{nameOf(field)}</span>
      {wasSet && (
        <del className="line-clamp-2 text-muted">
          <FieldValue value={before} />
        </del>
      )}
      <ins className="line-clamp-3 no-underline">
        <FieldValue value={after} />
      </ins>
    </div>
  );
}

function Entry({ entry }: { entry: ActivityFragment }) {
  const { at, change, toolCallId, via, values } = entry;
  const platform = platformName(entry.channel);
  return (
    <li className="flex gap-2.5 py-1.5">
      {entry.agent ? <AgentAvatar /> : <Avatar name={entry.user.name} />}
      <div className="min-w-0 flex-1 text-soft">
        <div className="flex min-h-5.5 items-center gap-2">
          <span className="truncate font-medium text-ink">{doerName(entry)}</span>
          {platform && <Badge>{platform}</Badge>}
          {via && <Badge>{t(via)}</Badge>}
          <time
            dateTime={at}
            title={formatInstant(at)}
            className="ml-auto shrink-0 text-xs text-muted"
          >
            {formatRecent(at)}
          </time>
        </div>
        {values.map((each) => (
          <Values key={each.field} {...each} />
        ))}
        {values.length === 0 && (
          <p className="wrap-anywhere">
            {t('change', { action: actionName(change), name: change.label })}
          </p>
        )}
        {toolCallId && change.runId && (
          <Link
            to="/loopscope/$runId"
            params={{ runId: change.runId }}
            search={{ call: toolCallId }}
            className="link text-xs font-medium text-agent"
          >
            {t('toolCall')}
          </Link>
        )}
      </div>
    </li>
  );
}

function Entries({ id, field, first }: { id: string; field?: string; first: number }) {
  const readPage = useCallback(
    async (after: string | null) =>
      (await query(ActivityDocument, { id, field, first, after })).activity,
    [id, field, first],
  );
  const result = usePages(`items/${id}/activity/${field}`, readPage);
  return (
    <Loaded result={result}>
      {({ nodes, hasMore }) => (
        <>
          {nodes.length === 0 && <p className="py-1 text-muted">{t('neverSet')}</p>}
          <ol>
            {nodes.map((entry) => (
              <Entry key={entry.change.id} entry={entry} />
            ))}
          </ol>
          {hasMore && (
            <button type="button" className="link text-xs text-muted" onClick={result.showMore}>
              {common('showMore')}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

/** Who changed an item, for whom, when and how, the latest first. */
export function Activity({ id }: { id: string }) {
  return (
    <section aria-label={t('activity')}>
      <h4 className="flex h-7 items-center text-xs font-medium text-muted">{t('activity')}</h4>
      <Entries id={id} first={10} />
    </section>
  );
}

/** A button that tells who last changed an item, or one field. It asks nothing until it is opened. */
export function Why({ id, field, className }: { id: string; field?: string; className?: string }) {
  const label = field ? t('whyField', { name: nameOf(field) }) : t('why');
  return (
    <Popover.Root>
      <Popover.Trigger
        aria-label={label}
        title={label}
        className={clsx(iconButtonClass, className)}
      >
        <History />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner align="end" sideOffset={4} collisionPadding={12} className="z-40">
          <Popover.Popup className="popup max-h-[min(24rem,var(--available-height))] w-80 max-w-(--available-width) overflow-y-auto px-3 py-2">
            <Popover.Title className="py-1 text-xs font-medium text-muted">{label}</Popover.Title>
            <Entries id={id} field={field} first={3} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
