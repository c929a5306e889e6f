import { Link, useParams } from '@tanstack/react-router';
import { Eye, Maximize2, SquarePen } from 'lucide-react';
import { useEffect } from 'react';
import { NEW_CHAT, paneChat, usePane } from '../frame/frame-state.ts';
import { PaneHeader } from '../frame/pane.tsx';
import type { ItemRefInput } from '../generated/graphql.ts';
import { cards, projects, useRow } from '../live/workspace.ts';
import { IconButton, iconButtonClass } from '../ui/button.tsx';
import { common } from '../ui/strings.ts';
import { useChat } from './chat-data.ts';
import { ChatView } from './chat-view.tsx';
import { t } from './strings.ts';
import { chatTitle } from './use-chats.ts';

/** What is open beside the pane, so that the agent knows what "this" means. */
function useOnScreen(): (ItemRefInput & { name: string })[] {
  const project = useRow(projects, useParams({ strict: false }).projectId ?? '');
  const card = useRow(cards, usePane().card ?? '');
  return [
    ...(project ? [{ type: 'PROJECT' as const, id: project.id, name: project.name }] : []),
    ...(card ? [{ type: 'CARD' as const, id: card.id, name: card.title }] : []),
  ];
}

export function ChatPane({ id }: { id: string }) {
  const { showChat, close } = usePane();
  const { data: chat, error } = useChat(id);
  const onScreen = useOnScreen();
  useEffect(() => void paneChat(error ? NEW_CHAT : id), [id, error]);
  const context = onScreen.map((item) => (
    <span
      key={item.id}
      title={t('viewing')}
      className="flex h-6 max-w-48 items-center gap-1.5 rounded-md bg-hover px-1.5 text-xs text-soft"
    >
      <Eye className="size-3.5" />
      <span className="truncate">{item.name}</span>
    </span>
  ));
  return (
    <>
      <PaneHeader title={chat ? chatTitle(chat) : common('newChat')} onClose={close}>
        <IconButton icon={SquarePen} label={common('newChat')} onClick={() => showChat(NEW_CHAT)} />
        <Link
          to="/chats/{-$chatId}"
          params={{ chatId: id }}
          aria-label={t('openFull')}
          title={t('openFull')}
          className={iconButtonClass}
        >
          <Maximize2 className="size-3.5" />
        </Link>
      </PaneHeader>
      <ChatView
        key={id}
        id={id}
        chat={chat}
        onStarted={showChat}
        viewing={onScreen.map((item) => ({ type: item.type, id: item.id }))}
        context={context}
      />
    </>
  );
}
