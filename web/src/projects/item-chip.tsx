import { Link } from '@tanstack/react-router';
import { SquareKanban, StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { keepChat } from '../frame/frame-state.ts';
import { cards, projects, useRow } from '../live/workspace.ts';

const chipClass =
  'rounded-sm border bg-raised box-decoration-clone px-1 py-px text-sm font-medium text-ink hover:bg-hover';
const iconClass = 'mr-1 inline size-3.5 align-[-2px] text-muted';

/** A link to an item, under its current name. `children` stand in until this browser holds it. */
export function ItemChip({
  kind,
  id,
  children,
}: {
  kind: 'card' | 'project';
  id: string;
  children: ReactNode;
}) {
  const card = useRow(cards, id);
  const project = useRow(projects, id);
  return kind === 'card' ? (
    <Link to="/card/$cardId" params={{ cardId: id }} className={chipClass}>
      <StickyNote className={iconClass} />
      {card?.title ?? children}
    </Link>
  ) : (
    <Link
      to="/projects/$projectId"
      params={{ projectId: id }}
      search={keepChat}
      className={chipClass}
    >
      <SquareKanban className={iconClass} />
      {project?.name ?? children}
    </Link>
  );
}
