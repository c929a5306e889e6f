import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { createElement, type ReactNode } from 'react';
import { keepChat } from '../frame/frame-state.ts';
import { useItem } from './item-data.ts';
import { iconOf, pathOf } from './kinds.ts';
import { t } from './strings.ts';

const chipClass = 'rounded-sm border bg-raised box-decoration-clone px-1 py-px text-sm font-medium';

export function KindIcon({ type, className }: { type: string; className?: string }) {
  return createElement(iconOf(type), { className: clsx('text-muted', className) });
}

interface ItemChipProps {
  id: string;
  /** With `children`, stands in until the item has been read. */
  type?: string;
  children?: ReactNode;
}

/** A link to an item of any kind, under its present name. */
export function ItemChip({ id, type: given = 'item', children }: ItemChipProps) {
  const item = useItem(id).data;
  const type = item?.type ?? given;
  const icon = <KindIcon type={type} className="mr-1 inline size-3.5 align-[-2px]" />;
  if (item === null) {
    return (
      <span title={t('hidden')} className={clsx(chipClass, 'border-dashed text-muted')}>
        {icon}
        {children ?? t('hidden')}
      </span>
    );
  }
  return (
    <Link
      to={pathOf({ type, id })}
      search={type === 'CARD' ? undefined : keepChat}
      title={item?.inTrash ? t('inTrash') : undefined}
      className={clsx(
        chipClass,
        'hover:bg-hover',
        item?.inTrash ? 'text-muted line-through' : 'text-ink',
      )}
    >
      {icon}
      {item?.label || (children ?? '…')}
    </Link>
  );
}
