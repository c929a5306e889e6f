import { Link } from '@tanstack/react-router';
import { MessageSquare } from 'lucide-react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import { chatTitle, useChats } from '../chat/use-chats.ts';
import { frameDialog } from '../frame/frame-state.ts';
import { AskAgentButton, PageBody, PageHeader, Rows, Section } from '../frame/page.tsx';
import { WaitingRunsDocument } from '../generated/graphql.ts';
import { formatDay, formatRecent, today } from '../i18n/format.ts';
import { useLoad } from '../live/use-load.ts';
import { ProjectRow } from '../projects/project-row.tsx';
import { useProjects } from '../projects/use-projects.tsx';
import { useViewer } from '../session/viewer.ts';
import { useKeys } from '../ui/keys.ts';
import { AgentAvatar, Badge } from '../ui/marks.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { FirstSteps } from './first-steps.tsx';
import { t } from './strings.ts';

const ROWS_SHOWN = 6;
const rowClass = 'row px-4 hover:bg-hover';

function loadWaitingRuns() {
  return readPages(async (after) => (await query(WaitingRunsDocument, { after })).runs);
}

function WaitingRuns() {
  const { user } = useViewer();
  const runs = useLoad('runs', loadWaitingRuns).data?.nodes.filter(
    (run) => run.user.id === user.id,
  );
  if (!runs?.length) return null;
  return (
    <Section title={t('waiting')}>
      <Rows>
        {runs.map(({ id, conversationId, prompt, pendingApprovals: [approval] }) => (
          <Link key={id} to="/" search={{ chat: conversationId }} className={rowClass}>
            <AgentAvatar />
            <span className="flex-1 truncate font-medium">{approval?.description ?? prompt}</span>
            <Badge tone="warning">{t(approval ? 'needsApproval' : 'needsAnswer')}</Badge>
          </Link>
        ))}
      </Rows>
    </Section>
  );
}

function ViewAll({ to }: { to: '/projects' | '/chats/{-$chatId}' }) {
  return (
    <Link to={to} className="text-muted hover:text-ink">
      {t('viewAll')}
    </Link>
  );
}

export function HomePage() {
  const { user, canEdit } = useViewer();
  useKeys({ c: canEdit && (() => frameDialog('newProject')) });
  return (
    <>
      <PageHeader title={common('home')}>
        <AskAgentButton />
      </PageHeader>
      <PageBody>
        <div>
          <p className="text-muted">{formatDay(today(), { weekday: 'long', month: 'long' })}</p>
          <p className="text-xl font-semibold tracking-tight">
            {t('greeting', { name: user.name })}
          </p>
        </div>
        <FirstSteps />
        <WaitingRuns />
        <Section title={common('projects')} action={<ViewAll to="/projects" />}>
          <Loaded result={useProjects()}>
            {(projects) => (
              <Rows empty={t('noProjects')}>
                {projects.slice(0, ROWS_SHOWN).map((project) => (
                  <ProjectRow key={project.id} project={project} />
                ))}
              </Rows>
            )}
          </Loaded>
        </Section>
        <Section title={t('recentChats')} action={<ViewAll to="/chats/{-$chatId}" />}>
          <Loaded result={useChats()}>
            {({ nodes }) => (
              <Rows empty={t('noChats')}>
                {nodes.slice(0, ROWS_SHOWN).map((chat) => (
                  <Link
                    key={chat.id}
                    to="/chats/{-$chatId}"
                    params={{ chatId: chat.id }}
                    className={rowClass}
                  >
                    <MessageSquare className="text-muted" />
                    <span className="flex-1 truncate font-medium">{chatTitle(chat)}</span>
                    <span className="text-xs text-muted">{formatRecent(chat.updatedAt)}</span>
                  </Link>
                ))}
              </Rows>
            )}
          </Loaded>
        </Section>
      </PageBody>
    </>
  );
}
