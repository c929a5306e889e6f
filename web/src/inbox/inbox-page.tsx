import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { CheckCheck, Inbox } from 'lucide-react';
import { useEffect } from 'react';
import { followChannels } from '../channels/channel-data.ts';
import { PageHeader } from '../frame/page.tsx';
import { useViewer } from '../session/viewer.ts';
import { Button, buttonClass, IconButton } from '../ui/button.tsx';
import { optionsOf, Select } from '../ui/fields.tsx';
import { useRowKeys } from '../ui/row-keys.ts';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { filterNames, updateInbox, useInbox } from './inbox-data.ts';
import { NotificationRow } from './notification-row.tsx';
import { t } from './strings.ts';

function CaughtUp() {
  return (
    <EmptyState icon={Inbox} title={t('empty')} description={t('emptyHint')}>
      {useViewer().canEdit && (
        <Link to="/schedules" search={{ create: 'reminder' }} className={buttonClass()}>
          {t('setReminder')}
        </Link>
      )}
    </EmptyState>
  );
}

export function InboxPage() {
  const { show } = useSearch({ from: '/app/inbox' });
  const navigate = useNavigate();
  const filter = filterNames.find((name) => name === show) ?? 'all';
  const inbox = useInbox(filter);
  useEffect(() => followChannels('inbox'), []);
  useRowKeys();
  return (
    <>
      <PageHeader title={common('inbox')}>
        <Select
          quiet
          aria-label={t('show')}
          options={optionsOf(filterNames, t)}
          value={filter}
          onChange={(name) => void navigate({ to: '/inbox', search: { show: name } })}
        />
        <IconButton
          icon={CheckCheck}
          label={t('markAllRead')}
          onClick={() => attempt(updateInbox({ read: true }))}
        />
      </PageHeader>
      <Loaded result={inbox}>
        {({ nodes, hasMore }) =>
          nodes.length === 0 ? (
            <CaughtUp />
          ) : (
            <ul className="overflow-y-auto">
              {nodes.map((notification) => (
                <li key={notification.id} className="border-b">
                  <NotificationRow notification={notification} />
                </li>
              ))}
              {hasMore && (
                <li className="p-3 text-center">
                  <Button onClick={inbox.showMore}>{common('showMore')}</Button>
                </li>
              )}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
