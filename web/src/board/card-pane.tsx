import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import { usePane } from '../frame/frame-state.ts';
import { PaneHeader } from '../frame/pane.tsx';
import type { CardFragment } from '../generated/graphql.ts';
import { formatDay, formatInstant } from '../i18n/format.ts';
import { Activity, Why } from '../items/activity.tsx';
import { Related } from '../items/related.tsx';
import { columns, useRows } from '../live/workspace.ts';
import { useViewer } from '../session/viewer.ts';
import { Select } from '../ui/fields.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import { ActionsMenu } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { Loaded, NoAccess } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { columnsOf, useCard } from './board-data.ts';
import { CardDescription } from './card-description.tsx';
import { moveCard, updateCard } from './card-edits.ts';
import { CardMenuItems } from './card-menu.tsx';
import { t } from './strings.ts';

const EARLIEST_DAY = '1900-01-01';

/** A day that is half typed, such as one in the year 0020, is not saved. */
function DueInput({ card }: { card: CardFragment }) {
  const [typed, setTyped] = useState<string | null>(null);
  const shown = typed ?? card.dueOn ?? '';
  return (
    <span className="relative inline-flex items-center">
      <input
        type="date"
        aria-label={t('due')}
        min={EARLIEST_DAY}
        max="9999-12-31"
        className={`peer h-7 rounded-md px-2 hover:bg-hover ${shown ? '' : 'not-focus-within:text-transparent'}`}
        value={shown}
        onBlur={() => setTyped(null)}
        onChange={({ target: { value, validity } }) => {
          setTyped(validity.valid ? null : value);
          if (validity.valid) void updateCard(card.id, { dueOn: value || null });
        }}
      />
      {!shown && (
        <span className="pointer-events-none absolute left-2 text-muted peer-focus-within:hidden">
          {common('none')}
        </span>
      )}
    </span>
  );
}

function CardFields({ card }: { card: CardFragment }) {
  const { canEdit } = useViewer();
  const options = columnsOf(card.projectId, useRows(columns)).map(({ id, name }) => ({
    value: id,
    label: name,
  }));
  return (
    <dl className="grid grid-cols-[5.5rem_minmax(0,1fr)] auto-rows-[2rem] items-center text-soft [&_dt]:text-muted">
      <dt>{t('column')}</dt>
      <dd className="group flex items-center">
        <Select
          quiet
          aria-label={t('column')}
          disabled={!canEdit}
          options={options}
          value={card.columnId}
          onChange={(columnId) => void moveCard(card.id, columnId)}
        />
        <Why id={card.id} field="columnId" className="on-hover ml-auto" />
      </dd>
      <dt>{t('due')}</dt>
      <dd className="group flex items-center">
        {canEdit ? (
          <DueInput card={card} />
        ) : (
          <span className="px-2">{card.dueOn ? formatDay(card.dueOn) : common('none')}</span>
        )}
        <Why id={card.id} field="dueOn" className="on-hover ml-auto" />
      </dd>
      <dt>{t('updated')}</dt>
      <dd className="px-2">{formatInstant(card.updatedAt)}</dd>
    </dl>
  );
}

export function CardPane({ id }: { id: string }) {
  const { canEdit } = useViewer();
  const result = useCard(id);
  const [isRenaming, setRenaming] = useState(false);
  const rename = () => setRenaming(true);
  const details = (card: CardFragment) => (
    <div className="flex flex-col gap-3 overflow-y-auto p-4">
      {isRenaming ? (
        <InlineInput
          label={t('cardTitle')}
          initial={card.title}
          className="text-lg font-semibold"
          onCommit={(title) => updateCard(id, { title })}
          onClose={() => setRenaming(false)}
        />
      ) : (
        <h3 className="-mx-2 text-lg font-semibold wrap-anywhere">
          <button
            type="button"
            disabled={!canEdit}
            onClick={rename}
            className="w-full rounded-md px-2 py-1 text-left enabled:cursor-text enabled:hover:bg-hover"
          >
            {card.title}
          </button>
        </h3>
      )}
      <CardFields card={card} />
      <CardDescription card={card} />
      {card.changedByRunId && (
        <Link
          to="/loopscope/$runId"
          params={{ runId: card.changedByRunId }}
          className="mt-2 rounded-lg hover:opacity-85"
        >
          <Notice tone="agent" title={t('byAgent')} description={common('openTrace')} />
        </Link>
      )}
      <Related id={id} />
      <Activity id={id} />
    </div>
  );
  return (
    <>
      <PaneHeader title={t('card')} onClose={usePane().close}>
        {canEdit && result.data && (
          <ActionsMenu name={result.data.title}>
            <CardMenuItems card={result.data} onRename={rename} />
          </ActionsMenu>
        )}
      </PaneHeader>
      <Loaded result={result}>{(card) => (card ? details(card) : <NoAccess />)}</Loaded>
    </>
  );
}
