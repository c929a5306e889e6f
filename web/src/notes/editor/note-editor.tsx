import { type Editor, EditorContent } from '@tiptap/react';
import { useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';
import { describeError } from '../../api/errors.ts';
import { useViewer } from '../../session/viewer.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { copyText } from '../../ui/toasts.tsx';
import { t } from '../strings.ts';
import { createEditor } from './create-editor.tsx';
import { NoteSession, type StoredText } from './note-session.ts';
import type { SaveState } from './save-queue.ts';
import { SuggestionMenu } from './suggestions.tsx';
import { Toolbar } from './toolbar.tsx';

interface NoteEditorProps {
  note: StoredText;
  state: SaveState;
  onState: (state: SaveState) => void;
}

export function NoteEditor({ note, state, onState }: NoteEditorProps) {
  const { user, canEdit } = useViewer();
  const [open, setOpen] = useState<{ editor: Editor; session: NoteSession }>();
  const start = useEffectEvent((id: string, editable: boolean) => {
    const editor = createEditor(id, editable);
    const started = { editor, session: new NoteSession(editor, note, user.id, onState) };
    setOpen(started);
    return started;
  });
  useEffect(() => {
    // oxlint-disable-next-line react/set-state-in-effect -- The editor lives outside React, and must be closed.
    const { editor, session } = start(note.id, canEdit);
    return () => {
      session.close();
      editor.destroy();
    };
  }, [note.id, canEdit]);
  // Item links render at once, which React refuses while it runs effects.
  useLayoutEffect(() => queueMicrotask(() => open?.session.begin()), [open]);
  useEffect(() => queueMicrotask(() => open?.session.receive(note)), [open, note]);
  if (!open) return null;
  return (
    <div>
      {canEdit && <Toolbar editor={open.editor} noteId={note.id} />}
      {state.status === 'refused' && (
        <div className="sticky top-10 z-10 mb-3">
          <Notice
            tone="danger"
            title={t('refused')}
            description={describeError(state.error).description}
          >
            <Button onClick={() => copyText(state.markdown)}>{t('copyText')}</Button>
            <Button onClick={() => open.session.discard()}>{t('discard')}</Button>
          </Notice>
        </div>
      )}
      <EditorContent editor={open.editor} />
      <SuggestionMenu />
    </div>
  );
}
