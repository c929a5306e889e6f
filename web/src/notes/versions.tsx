import { diffLines } from 'diff';
import { useCallback } from 'react';
import { mutate, query } from '../api/client.ts';
import {
  ActivityDocument,
  type ActivityFragment,
  NoteVersionDocument,
  SaveNoteDocument,
} from '../generated/graphql.ts';
import { formatInstant } from '../i18n/format.ts';
import { offerUndo } from '../items/undo-edits.ts';
import { useLoad, usePages } from '../live/use-load.ts';
import { notes } from '../live/workspace.ts';
import { useViewer } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { SelectField } from '../ui/fields.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import type { StoredText } from './editor/note-session.ts';
import { t } from './strings.ts';

const CONTEXT_LINES = 3;
const MAX_EDIT_LENGTH = 2000;

function Unchanged({ text }: { text: string }) {
  const lines = text.replace(/\n$/, '').split('\n');
  const count = lines.length - 2 * CONTEXT_LINES;
  if (count < 2) return <div className="px-3 text-soft">{text}</div>;
  return (
    <div className="px-3 text-soft">
      {lines.slice(0, CONTEXT_LINES).join('\n')}
      <p className="my-1 border-y py-1 text-center font-sans text-muted">
        {t('unchanged', { count })}
      </p>
      {lines.slice(-CONTEXT_LINES).join('\n')}
    </div>
  );
}

function Diff({ before, markdown }: { before: string; markdown: string }) {
  const parts = diffLines(before, markdown, {
    maxEditLength: MAX_EDIT_LENGTH,
    ignoreNewlineAtEof: true,
  }) ?? [
    { value: before, added: false, removed: true },
    { value: markdown, added: true, removed: false },
  ];
  return (
    <section
      aria-label={t('changes')}
      tabIndex={0}
      className="max-h-[45dvh] overflow-y-auto rounded-lg border bg-sunken py-2 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap"
    >
      {parts.map(({ value, added, removed }, at) => {
        if (added)
          return (
            <ins key={at} className="block bg-success-wash px-3 text-success no-underline">
              {value}
            </ins>
          );
        if (removed)
          return (
            <del key={at} className="block bg-danger-wash px-3 text-danger">
              {value}
            </del>
          );
        return <Unchanged key={at} text={value} />;
      })}
    </section>
  );
}

function Version({
  note,
  changeId,
  onClose,
}: {
  note: StoredText;
  changeId: string;
  onClose: () => void;
}) {
  const { canEdit } = useViewer();
  const load = useCallback(
    async () => (await query(NoteVersionDocument, { changeId })).noteVersion,
    [changeId],
  );
  const restore = async (markdown: string) => {
    const input = { id: note.id, base: note.markdown, markdown };
    notes.put((await mutate(SaveNoteDocument, { input })).saveNote.note);
    offerUndo(t('restored'));
    onClose();
  };
  return (
    <Loaded result={useLoad(`note-version/${changeId}`, load)}>
      {(version) => (
        <>
          <Diff {...version} />
          <div className="flex justify-end gap-2">
            <Button size="medium" variant="ghost" onClick={onClose}>
              {common('close')}
            </Button>
            <Button
              size="medium"
              variant="primary"
              disabled={!canEdit || version.markdown === note.markdown}
              onClick={() => attempt(restore(version.markdown))}
            >
              {t('restore')}
            </Button>
          </div>
        </>
      )}
    </Loaded>
  );
}

const optionOf = ({ change, at, agent, user }: ActivityFragment) => ({
  value: change.id,
  label: `${formatInstant(at)} · ${(agent ?? user).name}`,
});

interface VersionsProps {
  note: StoredText;
  /** A change's id. Any other shows the latest. */
  chosen: string;
  onChoose: (changeId?: string) => void;
}

export function VersionsDialog({ note, chosen, onChoose }: VersionsProps) {
  const { id } = note;
  const readPage = useCallback(
    async (after: string | null) =>
      (await query(ActivityDocument, { id, field: 'markdown', first: 50, after })).activity,
    [id],
  );
  const result = usePages(`items/${id}/versions`, readPage);
  const options = result.data?.nodes.map(optionOf) ?? [];
  const changeId = (options.find(({ value }) => value === chosen) ?? options[0])?.value;
  return (
    <Dialog title={t('versions')} onClose={() => onChoose()}>
      <Loaded result={result}>
        {({ hasMore }) => (
          <div className="flex flex-col gap-3">
            <SelectField
              label={t('version')}
              value={changeId}
              options={options}
              onChange={onChoose}
            />
            {hasMore && <Button onClick={result.showMore}>{common('showMore')}</Button>}
            {changeId && <Version note={note} changeId={changeId} onClose={() => onChoose()} />}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
