import { useQuery } from '@apollo/client/react';
import { useNavigate, useParams } from '@tanstack/react-router';
import { mutate } from '../api/client.ts';
import {
  AgentsDocument,
  DeleteChatDocument,
  ShareChatDocument,
  type ChatSummaryFragment,
} from '../generated/graphql.ts';
import { refreshChat } from '../live/use-live-updates.ts';
import { refresh } from '../live/use-load.ts';
import { PeopleList } from '../session/people-list.tsx';
import { useViewer } from '../session/viewer.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { CheckList, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { createChat, updateChat } from './chat-data.ts';
import { t } from './strings.ts';
import { chatTitle, erasesChat } from './use-chats.ts';

interface ChatDialogProps {
  chat: ChatSummaryFragment;
  onClose: () => void;
}

export function useOpenChat() {
  const navigate = useNavigate();
  return (chatId?: string) => void navigate({ to: '/chats/{-$chatId}', params: { chatId } });
}

export function NewChatDialog({ onClose }: { onClose: () => void }) {
  const { user } = useViewer();
  const openChat = useOpenChat();
  const start = async ({ all }: FormValues) =>
    openChat(
      await createChat({
        agentIds: all('agentIds'),
        userIds: all('userIds').filter((id) => id !== user.id),
      }),
    );
  return (
    <FormDialog
      title={common('newChat')}
      submitLabel={t('start')}
      onSubmit={start}
      onClose={onClose}
    >
      <Loaded result={useQuery(AgentsDocument)}>
        {({ agents }) => (
          <CheckList
            label={common('agents')}
            hint={t('agentsHint')}
            name="agentIds"
            checked={agents.filter((agent) => agent.isAssistant).map(({ id }) => id)}
            options={agents.map(({ id, name, handle }) => ({
              value: id,
              label: name,
              detail: `@${handle}`,
            }))}
          />
        )}
      </Loaded>
      <PeopleList label={t('people')} locked={[user.id]} />
    </FormDialog>
  );
}

export function RenameChatDialog({ chat, onClose }: ChatDialogProps) {
  return (
    <FormDialog
      title={common('rename')}
      submitLabel={common('save')}
      onSubmit={({ text }) => updateChat({ id: chat.id, title: text('title') })}
      onClose={onClose}
    >
      <TextField
        label={t('title')}
        name="title"
        defaultValue={chat.title}
        autoComplete="off"
        required
        onFocus={(event) => event.target.select()}
      />
    </FormDialog>
  );
}

export function ShareChatDialog({ chat: { id, members }, onClose }: ChatDialogProps) {
  const memberIds = members.map((member) => member.id);
  const share = async ({ all }: FormValues) => {
    const userIds = all('userIds').filter((userId) => !memberIds.includes(userId));
    if (userIds.length > 0) await mutate(ShareChatDocument, { id, userIds });
    refreshChat(id);
  };
  return (
    <FormDialog
      title={t('share')}
      description={t('shareHint')}
      submitLabel={t('share')}
      onSubmit={share}
      onClose={onClose}
    >
      <PeopleList label={t('people')} locked={memberIds} />
    </FormDialog>
  );
}

/** Its starter erases a chat. Anyone else leaves it. */
export function DeleteChatDialog({ chat, onClose }: ChatDialogProps) {
  const isOwner = erasesChat(chat, useViewer().user.id);
  const isOpen = useParams({ strict: false }).chatId === chat.id;
  const openChat = useOpenChat();
  const name = chatTitle(chat);
  const remove = async () => {
    await mutate(DeleteChatDocument, { id: chat.id });
    if (isOpen) openChat();
    refresh('chats');
  };
  const words = isOwner
    ? {
        title: common('deleteNamed', { name }),
        description: t('deleteHint'),
        submitLabel: common('delete'),
      }
    : { title: t('leaveNamed', { name }), description: t('leaveHint'), submitLabel: t('leave') };
  return <FormDialog look="danger" {...words} onSubmit={remove} onClose={onClose} />;
}
