import { useReactiveVar } from '@apollo/client/react';
import { Download, Link2, Pencil, Plus, Trash2, Upload, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CalendarFragment } from '../generated/graphql.ts';
import { ImportDialog } from '../imports/import-dialog.tsx';
import { deleteItems } from '../items/undo-edits.ts';
import { useViewer } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { CARDS, colors, hiddenIds, saved } from './calendar-data.ts';
import { CalendarDialog, FeedDialog } from './calendar-dialogs.tsx';
import { t } from './strings.ts';

function Toggle({
  id,
  name,
  color,
  children,
}: {
  id: string;
  name: string;
  color: string;
  children?: ReactNode;
}) {
  const hidden = new Set(useReactiveVar(hiddenIds).split(' '));
  const toggle = () => hiddenIds([...hidden.symmetricDifference(new Set([id]))].join(' '));
  return (
    <div className="flex h-8 shrink-0 items-center gap-1 rounded-md pl-2 hover:bg-hover">
      <label className="flex min-w-0 flex-1 items-center gap-2 self-stretch">
        <input
          type="checkbox"
          className="size-3.5 shrink-0"
          style={{ accentColor: color }}
          checked={!hidden.has(id)}
          onChange={toggle}
        />
        <span className="truncate">{name}</span>
      </label>
      {children}
    </div>
  );
}

function CalendarRow({ calendar }: { calendar: CalendarFragment }) {
  const { user, canEdit, isAdmin } = useViewer();
  const [dialog, setDialog] = useState<'edit' | 'feed' | null>(null);
  const manages = canEdit && (isAdmin || calendar.owner.id === user.id);
  return (
    <Toggle id={calendar.id} name={calendar.name} color={colors[calendar.color]}>
      {calendar.visibility === 'TEAM' && (
        <Users role="img" aria-label={t('TEAM')} className="size-3.5 text-muted" />
      )}
      <ActionsMenu name={calendar.name}>
        {manages && (
          <MenuItem icon={Pencil} onClick={() => setDialog('edit')}>
            {common('edit')}
          </MenuItem>
        )}
        <MenuItem icon={Download} onClick={() => location.assign(`/calendars/${calendar.id}.ics`)}>
          {t('export')}
        </MenuItem>
        {canEdit && (
          <MenuItem icon={Link2} onClick={() => setDialog('feed')}>
            {t('feed')}
          </MenuItem>
        )}
        {manages && (
          <MenuItem
            icon={Trash2}
            danger
            onClick={() => attempt(saved(deleteItems([calendar.id], calendar.name)))}
          >
            {common('delete')}
          </MenuItem>
        )}
      </ActionsMenu>
      {dialog === 'edit' && <CalendarDialog calendar={calendar} onClose={() => setDialog(null)} />}
      {dialog === 'feed' && <FeedDialog calendar={calendar} onClose={() => setDialog(null)} />}
    </Toggle>
  );
}

export function CalendarList({ calendars }: { calendars: CalendarFragment[] }) {
  const [dialog, setDialog] = useState<'new' | 'import' | null>(null);
  const close = () => setDialog(null);
  return (
    <div className="flex flex-col">
      {calendars.map((calendar) => (
        <CalendarRow key={calendar.id} calendar={calendar} />
      ))}
      <Toggle id={CARDS} name={t('cardsDue')} color={colors.GREY} />
      {useViewer().canEdit && (
        <div className="mt-2 flex flex-col items-start gap-0.5 border-t pt-2">
          <Button variant="ghost" onClick={() => setDialog('new')}>
            <Plus className="size-3.5" />
            {t('newCalendar')}
          </Button>
          <Button variant="ghost" onClick={() => setDialog('import')}>
            <Upload className="size-3.5" />
            {t('import')}
          </Button>
        </div>
      )}
      {dialog === 'new' && <CalendarDialog onClose={close} />}
      {dialog === 'import' && (
        <ImportDialog
          title={t('import')}
          description={t('importHint')}
          accept=".ics,.ical,.ifb,text/calendar"
          onClose={close}
        />
      )}
    </div>
  );
}
