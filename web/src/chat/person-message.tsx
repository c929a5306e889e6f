import { ChevronLeft, ChevronRight, Pencil } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  EditMessageDocument,
  SwitchBranchDocument,
  type MessageFragment,
} from '../generated/graphql.ts';
import { formatRecent } from '../i18n/format.ts';
import { refreshChat } from '../live/use-live-updates.ts';
import { useViewer } from '../session/viewer.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { TextAreaField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { Attachment } from './attachments.tsx';
import { submitOnEnter } from './composer.tsx';
import { t } from './strings.ts';

function Versions({ id, versionIds }: MessageFragment) {
  const index = versionIds.indexOf(id);
  const step = (messageId?: string) => ({
    disabled: !messageId,
    onClick: () =>
      messageId &&
      attempt(
        mutate(SwitchBranchDocument, { messageId }).then(({ switchBranch }) =>
          refreshChat(switchBranch.id),
        ),
      ),
  });
  return (
    <span className="flex items-center tabular-nums">
      <IconButton
        icon={ChevronLeft}
        label={t('previousVersion')}
        {...step(versionIds[index - 1])}
      />
      {index + 1}/{versionIds.length}
      <IconButton icon={ChevronRight} label={t('nextVersion')} {...step(versionIds[index + 1])} />
    </span>
  );
}

function MessageEditor({ message, onClose }: { message: MessageFragment; onClose: () => void }) {
  const save = async ({ text }: FormValues) => {
    const { editMessage } = await mutate(EditMessageDocument, {
      id: message.id,
      text: text('text'),
    });
    refreshChat(editMessage.conversation.id);
    onClose();
  };
  return (
    <Form
      submitLabel={t('send')}
      onSubmit={save}
      actions={
        <Button size="medium" variant="ghost" onClick={onClose}>
          {common('cancel')}
        </Button>
      }
    >
      <TextAreaField
        label={t('editMessage')}
        hint={t('editHint')}
        name="text"
        defaultValue={message.text}
        autoFocus
        required
        onKeyDown={(event) => {
          if (event.key !== 'Escape') return submitOnEnter(event);
          event.preventDefault();
          onClose();
        }}
      />
    </Form>
  );
}

export function PersonMessage({ message }: { message: MessageFragment }) {
  const isMine = useViewer().user.id === message.user?.id;
  const [isEditing, setEditing] = useState(false);
  if (isEditing) return <MessageEditor message={message} onClose={() => setEditing(false)} />;
  return (
    <div
      className={`group -mb-4 flex flex-col gap-1 ${isMine ? 'items-end pl-8' : 'items-start pr-8'}`}
    >
      {!isMine && <span className="font-medium">{message.user?.name ?? message.authorName}</span>}
      <div className="flex flex-wrap justify-end gap-1.5 empty:hidden">
        {message.attachments.map((file) => (
          <Attachment key={file.id} {...file} />
        ))}
      </div>
      {message.text && (
        <p className="rounded-xl bg-selected px-3 py-1.5 text-base whitespace-pre-wrap wrap-anywhere">
          {message.text}
        </p>
      )}
      <div className="flex h-6 items-center gap-1 text-xs text-muted [&_button]:size-6 [&_svg]:size-3.5">
        <time dateTime={message.createdAt} className="on-hover">
          {formatRecent(message.createdAt)}
        </time>
        {isMine && (
          <IconButton
            icon={Pencil}
            label={t('editMessage')}
            className="on-hover"
            onClick={() => setEditing(true)}
          />
        )}
        {message.versionIds.length > 1 && <Versions {...message} />}
      </div>
    </div>
  );
}
