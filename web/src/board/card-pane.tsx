import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import { CardWork } from '../card-runs/card-work.tsx';
import { Attachments } from '../files/attachments.tsx';
import { usePane } from '../frame/frame-state.ts';
import { PaneHeader } from '../frame/pane.tsx';
import type { CardFragment } from '../generated/graphql.ts';
import { Activity } from '../items/activity.tsx';
import { Related } from '../items/related.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import { ActionsMenu } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { Loaded, NoAccess } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { useCanEdit, useCard } from './board-data.ts';
import { useCardBody } from './card-body.ts';
import { CardChecklist } from './card-checklist.tsx';
import { CardComments } from './card-comments.tsx';
import { CardDescription } from './card-description.tsx';
import { updateCard } from './card-edits.ts';
import { CardFields } from './card-fields.tsx';
import { CardMenuItems } from './card-menu.tsx';
import { t } from './strings.ts';
import { TeammatesProvider } from './teammates.tsx';

function CardBody({ card, canEdit }: { card: CardFragment; canEdit: boolean }) {
  return (
    <Loaded result={useCardBody(card)}>
      {(body) => (
        <>
          <CardDescription card={body} canEdit={canEdit} />
          <CardChecklist body={body} canEdit={canEdit} />
        </>
      )}
    </Loaded>
  );
}

export function CardPane({ id }: { id: string }) {
  const result = useCard(id);
  const canEdit = useCanEdit(result.data?.projectId ?? '');
  const [isRenaming, setRenaming] = useState(false);
  const rename = () => setRenaming(true);
  const details = (card: CardFragment) => (
    <div className="flex flex-col gap-3 overflow-y-auto p-4">
      {isRenaming ? (
        <InlineInput
          label={t('cardTitle')}
          initial={card.title}
          className="text-lg font-semibold"
          onCommit={(title) => updateCard(card.id, { title })}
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
      <CardWork card={card} />
      <CardFields card={card} />
      <CardBody card={card} canEdit={canEdit} />
      <Attachments id={card.id} />
      <Related id={card.id} />
      <CardComments card={card} />
      {card.changedByRunId && (
        <Link
          to="/loopscope/$runId"
          params={{ runId: card.changedByRunId }}
          className="mt-2 rounded-lg hover:opacity-85"
        >
          <Notice tone="agent" title={t('byAgent')} description={common('openTrace')} />
        </Link>
      )}
      <Activity id={card.id} />
    </div>
  );
  return (
    <TeammatesProvider>
      <PaneHeader title={result.data?.key ?? t('card')} onClose={usePane().close}>
        {canEdit && result.data && (
          <ActionsMenu name={result.data.title}>
            <CardMenuItems card={result.data} onRename={rename} />
          </ActionsMenu>
        )}
      </PaneHeader>
      <Loaded result={result}>{(card) => (card ? details(card) : <NoAccess />)}</Loaded>
    </TeammatesProvider>
  );
}
