import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { keepChat } from '../frame/frame-state.ts';
import { FolderPathDocument, type FolderPathFragment } from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { Select } from '../ui/fields.tsx';
import { t } from './strings.ts';
import { useDrop } from './use-drop.ts';

export interface Step {
  id: string;
  name: string;
}

/** The places that are not folders: the person's own, the team's and each project's. */
export function useTops(): Step[] {
  const own = (['mine', 'team'] as const).map((id) => ({ id, name: t(id) }));
  return [...own, ...(useProjects().data ?? [])];
}

/** From the top down to a place. Empty for one that the person cannot see. */
export function pathTo(tops: Step[], placeId: string | null, folder?: FolderPathFragment | null) {
  const below = folder ? [...folder.ancestors, folder] : [];
  const top = tops.find(({ id }) => id === (below[0]?.placeId ?? placeId));
  return top ? [top, ...below] : [];
}

export function usePath(placeId: string) {
  const tops = useTops();
  const isFolder = Boolean(useProjects().data) && !tops.some(({ id }) => id === placeId);
  const load = useCallback(
    async () => (isFolder ? (await query(FolderPathDocument, { id: placeId })).folder : null),
    [isFolder, placeId],
  );
  const result = useLoad(`items/${placeId}/path`, load);
  const path = pathTo(tops, placeId, result.data);
  return { ...result, data: path.length > 0 ? path : undefined };
}

export function TopSelect({ value, onChange }: { value: string; onChange: (id: string) => void }) {
  const options = useTops().map(({ id, name }) => ({ value: id, label: name }));
  return (
    <Select quiet aria-label={t('place')} options={options} value={value} onChange={onChange} />
  );
}

function Crumb({ id, name }: Step) {
  const { isOver, handlers } = useDrop({ moveTo: id });
  return (
    <>
      <Link
        to="/folder/{-$placeId}"
        params={{ placeId: id }}
        search={keepChat}
        className={clsx(
          'max-w-48 truncate rounded-sm px-1 py-0.5 hover:text-ink',
          isOver && 'bg-selected',
        )}
        {...handlers}
      >
        {name}
      </Link>
      <ChevronRight className="size-3" />
    </>
  );
}

/** A page's title after the places that hold it. A narrow page shows only the nearest. */
export function PathTitle({ above, title }: { above: Step[]; title: string }) {
  return (
    <>
      {above.length > 0 && (
        <nav
          aria-label={t('path')}
          className="-ml-1 flex min-w-0 items-center gap-0.5 text-muted @max-2xl:[&>:nth-last-child(n+3)]:hidden"
        >
          {above.map(({ id, name }) => (
            <Crumb key={id} id={id} name={name} />
          ))}
        </nav>
      )}
      <h1 className="truncate font-medium">{title}</h1>
    </>
  );
}
