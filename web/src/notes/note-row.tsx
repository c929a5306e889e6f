import { Link } from '@tanstack/react-router';
import { CornerDownRight, Lock, NotebookText, Sparkles } from 'lucide-react';
import { keepChat } from '../frame/frame-state.ts';
import type { NoteFragment } from '../generated/graphql.ts';
import { formatRecent } from '../i18n/format.ts';
import { nameOf } from '../items/kinds.ts';
import { Badge } from '../ui/marks.tsx';
import { common } from '../ui/strings.ts';
import { NoteMenu } from './note-menu.tsx';
import { t } from './strings.ts';

export const decisions = ['PROPOSED', 'ACCEPTED', 'SUPERSEDED'] as const;
const tones = { PROPOSED: 'warning', ACCEPTED: 'success', SUPERSEDED: 'neutral' } as const;

export function NoteRow({ note, depth = 0 }: { note: NoteFragment; depth?: number }) {
  const Icon = depth > 0 ? CornerDownRight : NotebookText;
  return (
    <div className="flex items-center border-b pr-2 hover:bg-hover">
      <Link
        to="/note/$noteId"
        params={{ noteId: note.id }}
        search={keepChat}
        data-row
        style={{ paddingLeft: `${1 + 1.25 * depth}rem` }}
        className="row min-w-0 flex-1 -outline-offset-2"
      >
        <Icon className="text-muted" />
        <span className="truncate font-medium">{note.title}</span>
        {note.visibility === 'PRIVATE' && (
          <Lock role="img" aria-label={common('private')} className="size-3.5 text-muted" />
        )}
        {note.decision && <Badge tone={tones[note.decision]}>{nameOf(note.decision)}</Badge>}
        <span className="flex gap-1 @max-xl:hidden">
          {note.tags.slice(0, 3).map((tag) => (
            <Badge key={tag}>{tag}</Badge>
          ))}
        </span>
        <span className="ml-auto flex shrink-0 items-center gap-1.5 text-xs text-muted">
          {note.agentId && (
            <Sparkles role="img" aria-label={t('byAgent')} className="size-3.5 text-agent" />
          )}
          {formatRecent(note.updatedAt)}
        </span>
      </Link>
      <NoteMenu note={note} />
    </div>
  );
}
