import { Link } from '@tanstack/react-router';
import {
  Eraser,
  Lock,
  type LucideIcon,
  MessagesSquare,
  Pencil,
  Pin,
  SquareKanban,
  Users,
} from 'lucide-react';
import { useState } from 'react';
import type { MemoryFragment, MemoryScope } from '../generated/graphql.ts';
import { formatRecent } from '../i18n/format.ts';
import { Button } from '../ui/button.tsx';
import { Badge } from '../ui/marks.tsx';
import { ActionsMenu, MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { updateMemory, useMayChange } from './memory-data.ts';
import { EditMemoryDialog, ForgetMemoryDialog } from './memory-dialogs.tsx';
import { t } from './strings.ts';

const icons: Record<MemoryScope, LucideIcon> = {
  PERSON: Lock,
  GROUP: MessagesSquare,
  PROJECT: SquareKanban,
  TEAM: Users,
};

export function ScopeBadge({ memory }: { memory: MemoryFragment }) {
  const Icon = icons[memory.scope];
  return (
    <Badge>
      <Icon />
      <span className="max-w-40 truncate">
        {memory.project?.name || memory.conversation?.title || t(memory.scope)}
      </span>
    </Badge>
  );
}

export function originInWords({ cause, user }: MemoryFragment['history'][number]): string {
  return t(cause, { name: user?.name ?? t('someone') });
}

export function MemoryActions({
  memory,
  onGone,
}: {
  memory: MemoryFragment;
  onGone?: () => unknown;
}) {
  const { id, pinned, state } = memory;
  const [dialog, setDialog] = useState<'edit' | 'forget' | null>(null);
  const close = () => setDialog(null);
  if (!useMayChange(memory)) return null;
  return (
    <>
      {state !== 'ACTIVE' && (
        <Button onClick={() => attempt(updateMemory({ id, active: true }))}>
          {t(state === 'RETIRED' ? 'restore' : 'confirm')}
        </Button>
      )}
      <ActionsMenu name={memory.content}>
        <MenuItem icon={Pencil} onClick={() => setDialog('edit')}>
          {common('edit')}
        </MenuItem>
        <MenuItem icon={Pin} onClick={() => attempt(updateMemory({ id, pinned: !pinned }))}>
          {t(pinned ? 'unpin' : 'pin')}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Eraser} danger onClick={() => setDialog('forget')}>
          {t('forget')}
        </MenuItem>
      </ActionsMenu>
      {dialog === 'edit' && <EditMemoryDialog memory={memory} onClose={close} />}
      {dialog === 'forget' && (
        <ForgetMemoryDialog memory={memory} onClose={close} onGone={onGone} />
      )}
    </>
  );
}

export function MemoryRow({ memory }: { memory: MemoryFragment }) {
  const [latest] = memory.history;
  const facts = [
    t(memory.kind),
    memory.scene,
    latest && originInWords(latest),
    formatRecent(memory.updatedAt),
  ];
  return (
    <li className="flex items-center gap-1.5 border-b pr-2 hover:bg-hover">
      <Link
        to="/memory/$memoryId"
        params={{ memoryId: memory.id }}
        data-row
        className="flex min-w-0 flex-1 flex-col gap-1 py-2.5 pr-2 pl-4 -outline-offset-2"
      >
        <span className="line-clamp-3 wrap-anywhere">
          {memory.pinned && (
            <Pin
              role="img"
              aria-label={t('pinned')}
              className="mr-1.5 inline size-3.5 align-[-2px] text-muted"
            />
          )}
          {memory.content}
        </span>
        <span className="flex items-center gap-2 text-xs text-muted">
          <ScopeBadge memory={memory} />
          <span className="truncate">{facts.filter(Boolean).join(' · ')}</span>
        </span>
      </Link>
      <MemoryActions memory={memory} />
    </li>
  );
}
