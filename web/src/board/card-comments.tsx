import { Pencil, Trash2 } from 'lucide-react';
import { useCallback, useState } from 'react';
import { mutate, query } from '../api/client.ts';
import {
  CommentsDocument,
  DeleteCommentDocument,
  SaveCommentDocument,
  type CardFragment,
  type CommentFragment,
} from '../generated/graphql.ts';
import { formatInstant, formatRecent } from '../i18n/format.ts';
import { offerUndo } from '../items/undo-edits.ts';
import { refresh, usePages } from '../live/use-load.ts';
import { projects, useRow } from '../live/workspace.ts';
import { useViewer } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { AgentAvatar, Avatar } from '../ui/marks.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { useCanEdit } from './board-data.ts';
import { MentionBox } from './mention-box.tsx';
import { t } from './strings.ts';
import { useTeammatesOf } from './teammates.tsx';

function CommentForm({
  card,
  comment,
  onClose,
}: {
  card: CardFragment;
  comment?: CommentFragment;
  onClose?: () => void;
}) {
  const teammates = useTeammatesOf(useRow(projects, card.projectId));
  const save = async ({ text }: FormValues, form: HTMLFormElement) => {
    await mutate(SaveCommentDocument, {
      input: { cardId: card.id, id: comment?.id, body: text('body') },
    });
    form.reset();
    refresh('comments');
    onClose?.();
  };
  const cancel = onClose && (
    <Button size="medium" variant="ghost" onClick={onClose}>
      {common('cancel')}
    </Button>
  );
  return (
    <div className="[&>form]:gap-2">
      <Form onSubmit={save} submitLabel={comment ? common('save') : t('comment')} actions={cancel}>
        <MentionBox
          label={t('yourComment')}
          placeholder={t('commentHint')}
          initial={comment?.body}
          teammates={teammates}
        />
      </Form>
    </div>
  );
}

async function deleteComment(id: string): Promise<void> {
  await mutate(DeleteCommentDocument, { id });
  refresh('comments');
  offerUndo(t('deletedComment'));
}

function Comment({ card, comment }: { card: CardFragment; comment: CommentFragment }) {
  const { id, user, agent, createdAt } = comment;
  const viewer = useViewer();
  const [isEditing, setEditing] = useState(false);
  const isMine = user.id === viewer.user.id;
  const canDelete = useCanEdit(card.projectId) && (isMine || viewer.isAdmin);
  const name = agent?.name ?? user.name;
  return (
    <article className="group">
      <div className="flex h-7 items-center gap-2">
        {agent ? <AgentAvatar /> : <Avatar name={name} />}
        <span className="truncate font-medium">{name}</span>
        {agent && (
          <span className="truncate text-xs text-muted">{t('forPerson', { name: user.name })}</span>
        )}
        <time
          dateTime={createdAt}
          title={formatInstant(createdAt)}
          className="mr-auto shrink-0 text-xs text-muted"
        >
          {formatRecent(createdAt)}
        </time>
        {canDelete && (
          <ActionsMenu name={t('commentBy', { name })} className="on-hover">
            <MenuItem icon={Pencil} onClick={isMine && !agent ? () => setEditing(true) : undefined}>
              {common('edit')}
            </MenuItem>
            <MenuItem icon={Trash2} danger onClick={() => attempt(deleteComment(id))}>
              {common('delete')}
            </MenuItem>
          </ActionsMenu>
        )}
      </div>
      <div className="pl-7.5">
        {isEditing ? (
          <CommentForm card={card} comment={comment} onClose={() => setEditing(false)} />
        ) : (
          <Markdown text={comment.body} />
        )}
      </div>
    </article>
  );
}

export function CardComments({ card }: { card: CardFragment }) {
  const { id } = card;
  const result = usePages(
    'comments',
    useCallback(
      async (after) => (await query(CommentsDocument, { id, after })).card.comments,
      [id],
    ),
  );
  return (
    <section aria-label={t('comments')} className="flex flex-col gap-3 border-t pt-3">
      <h4 className="flex h-7 items-center text-muted">{t('comments')}</h4>
      {result.data?.hasMore && <Button onClick={result.showMore}>{t('earlierComments')}</Button>}
      <Loaded result={result}>
        {({ nodes }) =>
          nodes
            .toReversed()
            .map((comment) => <Comment key={comment.id} card={card} comment={comment} />)
        }
      </Loaded>
      {useCanEdit(card.projectId) && <CommentForm card={card} />}
    </section>
  );
}
