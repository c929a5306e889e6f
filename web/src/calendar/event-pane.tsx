import {
  Bell,
  CalendarDays,
  Clock,
  type LucideIcon,
  MapPin,
  Pencil,
  Repeat,
  Trash2,
} from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { mutate } from '../api/client.ts';
import { Pane, PaneHeader } from '../frame/pane.tsx';
import {
  type CalendarFragment,
  DeleteEventDocument,
  type EventScope,
  type OccurrenceDetailFragment,
  ReplyToEventDocument,
} from '../generated/graphql.ts';
import { Activity, Why } from '../items/activity.tsx';
import { Related } from '../items/related.tsx';
import { offerUndo } from '../items/undo-edits.ts';
import { useViewer } from '../session/viewer.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Avatar, Badge } from '../ui/marks.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { openEvent, saved, useOccurrence } from './calendar-data.ts';
import { EventDialog } from './event-dialog.tsx';
import { describeReminder, describeRule } from './rules.ts';
import { ScopeDialog } from './scope-dialog.tsx';
import { t } from './strings.ts';
import { describeSpan, spanOf } from './times.ts';

const replyTones = { ACCEPTED: 'success', TENTATIVE: 'warning', DECLINED: 'danger' } as const;

function Fact({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  if (!children) return null;
  return (
    <p className="flex gap-2.5 text-soft wrap-anywhere">
      <Icon className="mt-0.5 shrink-0 text-muted" />
      {children}
    </p>
  );
}

function People({ event }: Pick<OccurrenceDetailFragment, 'event'>) {
  const { user: me, canEdit } = useViewer();
  const mine = event.attendees.find(({ user }) => user.id === me.id);
  const { organiser } = event;
  const isListed = event.attendees.some(({ user }) => user.id === organiser.id);
  const people = isListed
    ? event.attendees
    : [{ user: organiser, reply: null }, ...event.attendees];
  return (
    <section aria-label={t('attendees')} className="flex flex-col gap-2 border-t pt-4">
      {people.map(({ user, reply }) => (
        <p key={user.id} className="flex items-center gap-2">
          <Avatar name={user.name} />
          <span className="truncate">{user.name}</span>
          {user.id === organiser.id && <Badge>{t('organiser')}</Badge>}
          {reply && <Badge tone={replyTones[reply]}>{t(reply)}</Badge>}
        </p>
      ))}
      {event.guests.length > 0 && (
        <p className="text-muted wrap-anywhere">{event.guests.join(', ')}</p>
      )}
      {mine && canEdit && (
        <div role="group" aria-label={t('going')} className="mt-1 flex items-center gap-1.5">
          <span className="mr-1 text-muted">{t('going')}</span>
          {(['ACCEPTED', 'TENTATIVE', 'DECLINED'] as const).map((reply) => (
            <Button
              key={reply}
              aria-pressed={mine.reply === reply}
              variant={mine.reply === reply ? 'primary' : 'secondary'}
              onClick={() =>
                attempt(saved(mutate(ReplyToEventDocument, { input: { id: event.id, reply } })))
              }
            >
              {t(reply)}
            </Button>
          ))}
        </div>
      )}
    </section>
  );
}

function Details({ shown }: { shown: OccurrenceDetailFragment }) {
  const { event } = shown;
  return (
    <div className="flex min-h-0 flex-col gap-3 overflow-y-auto p-4">
      <h3 className="text-lg font-semibold wrap-anywhere">{shown.title}</h3>
      <Fact icon={Clock}>{describeSpan(shown)}</Fact>
      <Fact icon={Repeat}>{event.rule && describeRule(event.rule)}</Fact>
      <Fact icon={MapPin}>{shown.location}</Fact>
      <Fact icon={Bell}>
        {event.reminderMinutes !== null && describeReminder(event.reminderMinutes)}
      </Fact>
      <Fact icon={CalendarDays}>{event.calendar?.name}</Fact>
      {shown.description && (
        <p className="border-t pt-4 whitespace-pre-wrap wrap-anywhere">{shown.description}</p>
      )}
      <People event={event} />
      <Related id={event.id} />
      <Activity id={event.id} />
    </div>
  );
}

interface EventPaneProps {
  id: string;
  at?: string;
  calendars: CalendarFragment[];
  /** Another pane is in front. The event stays selected beneath it. */
  isCovered: boolean;
  onSelect: (id?: string, key?: string) => void;
}

export function EventPane({ id, at, calendars, isCovered, onSelect }: EventPaneProps) {
  const result = useOccurrence(id, at);
  const shown = result.error ? undefined : result.data;
  const [dialog, setDialog] = useState<'edit' | 'delete' | null>(null);
  const isEditable = useViewer().canEdit && shown?.event.calendar;
  const name = shown?.title;
  useEffect(() => {
    openEvent(name ? { id, name } : null);
    return () => void openEvent(null);
  }, [id, name]);
  const remove = async (scope?: EventScope) => {
    await saved(mutate(DeleteEventDocument, { input: { id, occurrence: shown?.key, scope } }));
    onSelect();
    offerUndo(common('deleted', { name: name ?? '' }));
  };
  if (isCovered) return null;
  const close = () => setDialog(null);
  return (
    <Pane>
      <PaneHeader title={t('event')} onClose={() => onSelect()}>
        {shown && <Why id={id} />}
        {isEditable && (
          <IconButton icon={Pencil} label={common('edit')} onClick={() => setDialog('edit')} />
        )}
        {isEditable && (
          <IconButton
            icon={Trash2}
            label={common('delete')}
            onClick={() => (shown.key ? setDialog('delete') : attempt(remove()))}
          />
        )}
      </PaneHeader>
      <Loaded result={result}>{(data) => <Details shown={data} />}</Loaded>
      {dialog === 'edit' && result.data && (
        <EventDialog
          calendars={calendars}
          shown={result.data}
          span={spanOf(result.data)}
          onSaved={onSelect}
          onClose={close}
        />
      )}
      {dialog === 'delete' && (
        <ScopeDialog
          title={t('deleteEvent')}
          submitLabel={common('delete')}
          look="danger"
          onChoose={remove}
          onClose={close}
        />
      )}
    </Pane>
  );
}
