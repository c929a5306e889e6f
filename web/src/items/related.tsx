import { Link } from '@tanstack/react-router';
import { Plus, X } from 'lucide-react';
import { useCallback, useState } from 'react';
import { mutate, query } from '../api/client.ts';
import {
  LinkItemsDocument,
  RelatedDocument,
  type RelatedQuery,
  UnlinkItemsDocument,
} from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { useViewer } from '../session/viewer.ts';
import { IconButton } from '../ui/button.tsx';
import { Loaded } from '../ui/states.tsx';
import { attempt } from '../ui/toasts.tsx';
import { KindIcon } from './item-chip.tsx';
import { ItemPicker } from './item-picker.tsx';
import { nameOf, pathOf } from './kinds.ts';
import { t } from './strings.ts';
import { offerUndo } from './undo-edits.ts';

function RelatedRow({ id, item, relations }: { id: string } & RelatedQuery['related'][number]) {
  const { canEdit } = useViewer();
  const mention = relations.find((relation) => relation !== 'LINKED');
  const unlink = async () => {
    await mutate(UnlinkItemsDocument, { id, toIds: [item.id] });
    offerUndo(t('change', { action: t('unlinked'), name: item.label }));
  };
  return (
    <li className="group -mx-2 flex items-center rounded-md hover:bg-hover">
      <Link to={pathOf(item)} className="flex h-8 min-w-0 flex-1 items-center gap-2 px-2">
        <KindIcon type={item.type} />
        <span className="truncate">{item.label}</span>
        <span className="max-w-2/5 shrink-0 truncate text-xs text-muted">
          {mention ? t(mention) : (item.container?.label ?? nameOf(item.type))}
        </span>
      </Link>
      {canEdit && relations.includes('LINKED') && (
        <IconButton
          icon={X}
          label={t('unlink', { name: item.label })}
          className="on-hover mr-2"
          onClick={() => attempt(unlink())}
        />
      )}
    </li>
  );
}

/** An item's links, mentions and backlinks, with controls to link and unlink. */
export function Related({ id }: { id: string }) {
  const { canEdit } = useViewer();
  const [isPicking, setPicking] = useState(false);
  const load = useCallback(async () => (await query(RelatedDocument, { id })).related, [id]);
  const result = useLoad(`items/${id}/related`, load);
  const linked = result.data?.filter(({ relations }) => relations.includes('LINKED')) ?? [];
  return (
    <section aria-label={t('related')}>
      <div className="flex h-7 items-center justify-between">
        <h4 className="text-xs font-medium text-muted">{t('related')}</h4>
        {canEdit && (
          <IconButton icon={Plus} label={t('addLink')} onClick={() => setPicking(true)} />
        )}
      </div>
      <Loaded result={result}>
        {(all) =>
          all.length === 0 ? (
            <p className="py-1 text-muted">{t('noRelated')}</p>
          ) : (
            <ul>
              {all.map((each) => (
                <RelatedRow key={each.item.id} id={id} {...each} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {isPicking && (
        <ItemPicker
          title={t('addLink')}
          without={[id, ...linked.map(({ item }) => item.id)]}
          onPick={(item) => attempt(mutate(LinkItemsDocument, { id, toIds: [item.id] }))}
          onClose={() => setPicking(false)}
        />
      )}
    </section>
  );
}
