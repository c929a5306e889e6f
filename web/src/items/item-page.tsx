import { Link, Navigate, useParams } from '@tanstack/react-router';
import { Trash2 } from 'lucide-react';
import { PageHeader } from '../frame/page.tsx';
import type { ItemFragment } from '../generated/graphql.ts';
import { buttonClass } from '../ui/button.tsx';
import { EmptyState, Loaded, NoAccess } from '../ui/states.tsx';
import { useItem } from './item-data.ts';
import { nameOf, pathOf } from './kinds.ts';
import { t } from './strings.ts';

export function InTrash({ label }: { label: string }) {
  return (
    <EmptyState
      icon={Trash2}
      title={t('itemInTrash', { name: label })}
      description={t('trashHint')}
    >
      <Link to="/trash" className={buttonClass()}>
        {t('openTrash')}
      </Link>
    </EmptyState>
  );
}

function Destination({ item, type }: { item: ItemFragment | null; type: string }) {
  if (item?.inTrash) return <InTrash label={item.label} />;
  const target = item?.type === type ? item.container : item;
  return target ? <Navigate to={pathOf(target)} replace /> : <NoAccess />;
}

/** `/TYPE/ID` for a kind with no screen of its own, such as a comment. It opens the container. */
export function ItemPage() {
  const { type, itemId } = useParams({ from: '/app/$type/$itemId' });
  const result = useItem(itemId);
  return (
    <>
      <PageHeader title={result.data ? nameOf(result.data.type) : 'Rookery'} />
      <Loaded result={result}>
        {(item) => <Destination item={item} type={type.toUpperCase()} />}
      </Loaded>
    </>
  );
}
