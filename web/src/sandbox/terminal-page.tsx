import '@xterm/xterm/css/xterm.css';
import { Link, useParams } from '@tanstack/react-router';
import { MessagesSquare, SquareTerminal } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { mutate } from '../api/client.ts';
import { PageHeader } from '../frame/page.tsx';
import { ChooseSandboxFolderDocument, type SandboxQuery } from '../generated/graphql.ts';
import { refresh } from '../live/use-load.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { Button, iconButtonClass } from '../ui/button.tsx';
import { Select } from '../ui/fields.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { attempt } from '../ui/toasts.tsx';
import { startShell } from './shell-session.ts';
import { t } from './strings.ts';
import { SANDBOX, useSandbox } from './use-sandbox.ts';

type Props = { chatId: string | undefined; project: SandboxQuery['sandbox']['project'] };

function FolderPicker({ chatId, project }: Props) {
  const others = (useProjects().data ?? []).filter(({ id }) => id !== project?.id);
  const options = [
    { value: '', label: t(chatId ? 'chatFolder' : 'myFolder') },
    ...[...(project ? [project] : []), ...others].map(({ id, name }) => ({
      value: id,
      label: t('projectFolder', { name }),
    })),
  ];
  const choose = async (projectId: string) => {
    await mutate(ChooseSandboxFolderDocument, {
      conversationId: chatId,
      projectId: projectId || null,
    });
    refresh(SANDBOX);
  };
  return (
    <span className="flex max-w-52">
      <Select
        quiet
        aria-label={t('folder')}
        options={options}
        value={project?.id ?? ''}
        onChange={(id) => attempt(choose(id))}
      />
    </span>
  );
}

function Shell({ chatId, project, onRestart }: Props & { onRestart: () => void }) {
  const screen = useRef<HTMLDivElement>(null);
  const [hasEnded, setEnded] = useState(false);
  useEffect(() => {
    const onEnd = () => {
      setEnded(true);
      refresh(SANDBOX);
    };
    return screen.current ? startShell(screen.current, chatId, onEnd) : undefined;
  }, [chatId]);
  return (
    <>
      <div className="flex min-h-0 flex-1 bg-sunken py-3 pr-1 pl-4">
        <div
          ref={screen}
          className="min-w-0 flex-1 overflow-hidden bg-sunken font-mono text-ink [&_.xterm-viewport]:bg-sunken!"
        />
      </div>
      <div
        role="status"
        className="flex min-h-10 shrink-0 items-center justify-between gap-3 border-t px-4 py-1 text-xs text-muted"
      >
        {hasEnded ? t('ended') : t(project ? 'sharedFolder' : 'leaveTerminal')}
        {hasEnded && (
          <Button autoFocus onClick={onRestart}>
            {t('newShell')}
          </Button>
        )}
      </div>
    </>
  );
}

export function TerminalPage() {
  const { chatId } = useParams({ from: '/app/terminal/{-$chatId}' });
  const result = useSandbox(chatId);
  const [restarts, setRestarts] = useState(0);
  return (
    <>
      <PageHeader title={t('terminal')}>
        {result.data && !result.data.advice && (
          <FolderPicker chatId={chatId} project={result.data.project} />
        )}
        {chatId && (
          <Link
            to="/chats/{-$chatId}"
            params={{ chatId }}
            aria-label={t('backToChat')}
            title={t('backToChat')}
            className={iconButtonClass}
          >
            <MessagesSquare />
          </Link>
        )}
      </PageHeader>
      <Loaded result={result}>
        {({ advice, project }) =>
          advice ? (
            <EmptyState icon={SquareTerminal} title={t('noDriver')} description={advice} />
          ) : (
            <Shell
              key={[chatId, project?.id, restarts].join()}
              chatId={chatId}
              project={project}
              onRestart={() => setRestarts(restarts + 1)}
            />
          )
        }
      </Loaded>
    </>
  );
}
