import { MessageSquare } from 'lucide-react';
import { createChat } from '../chat/chat-data.ts';
import { useOpenChat } from '../chat/chat-dialogs.tsx';
import type { AgentFragment } from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { attempt } from '../ui/toasts.tsx';
import { t } from './strings.ts';

export function ChatButton({ agent: { id, name } }: { agent: AgentFragment }) {
  const openChat = useOpenChat();
  return (
    <Button
      aria-label={t('chatWith', { name })}
      onClick={() => attempt(createChat({ agentIds: [id] }).then(openChat))}
    >
      <MessageSquare className="size-3.5" />
      {t('chat')}
    </Button>
  );
}
