import { Rows, Section } from '../frame/page.tsx';
import { useInbox } from '../inbox/inbox-data.ts';
import { NotificationRow } from '../inbox/notification-row.tsx';
import { t } from './strings.ts';

/** Approvals and questions, from chats, cards and schedules alike. */
export function Waiting() {
  const waiting = useInbox('waiting').data?.nodes;
  if (!waiting?.length) return null;
  return (
    <Section title={t('waiting')}>
      <Rows>
        {waiting.map((notification) => (
          <NotificationRow key={notification.id} notification={notification} />
        ))}
      </Rows>
    </Section>
  );
}
