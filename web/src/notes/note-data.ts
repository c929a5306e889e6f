import { useNavigate } from '@tanstack/react-router';
import { useCallback, useEffect } from 'react';
import { mutate, query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import { keepChat } from '../frame/frame-state.ts';
import {
  CreateNoteDocument,
  type CreateNoteInput,
  type NoteFragment,
  NotesDocument,
  UpdateNoteDocument,
  WholeNoteDocument,
} from '../generated/graphql.ts';
import { updateRow } from '../live/edits.ts';
import { refresh, useLoad } from '../live/use-load.ts';
import { notes, useRow } from '../live/workspace.ts';
import { attempt } from '../ui/toasts.tsx';
import { t } from './strings.ts';

export async function findNotes(filter: { query?: string; parentId?: string }) {
  const read = async (after: string | null) =>
    (await query(NotesDocument, { ...filter, after })).notes;
  return (await readPages(read)).nodes;
}

/** Reads every note, or those inside one, into the replica. */
export function useNotes(parentId?: string) {
  const load = useCallback(async () => {
    const askedAt = notes.now();
    const found = await findNotes({ parentId });
    notes.putAll(found, askedAt, (note) => !parentId || note.parentId === parentId);
    return true;
  }, [parentId]);
  return useLoad(`notes/in/${parentId ?? ''}`, load);
}

/** A note with its text, read again whenever the replica hears of a later version. */
export function useWholeNote(id: string) {
  const topic = `notes/${id}`;
  const load = useCallback(async () => {
    const askedAt = notes.now();
    const { note } = await query(WholeNoteDocument, { id });
    const { markdown: _, ...summary } = note;
    notes.put(summary, askedAt);
    return note;
  }, [id]);
  const result = useLoad(topic, load);
  const [heard, read] = [useRow(notes, id)?.version ?? 0, result.data?.version ?? Infinity];
  useEffect(() => {
    if (heard > read) refresh(topic);
  }, [topic, heard, read]);
  return result;
}

export async function createNote(input: CreateNoteInput): Promise<NoteFragment> {
  const { createNote: note } = await mutate(CreateNoteDocument, { input });
  notes.put(note);
  return note;
}

/** Gives a function that makes an empty note and opens it. */
export function useNewNote(parentId?: string): () => void {
  const navigate = useNavigate();
  const open = ({ id }: NoteFragment) =>
    navigate({ to: '/note/$noteId', params: { noteId: id }, search: keepChat });
  return () => attempt(createNote({ title: t('untitled'), markdown: '', parentId }).then(open));
}

type Fields = Pick<NoteFragment, 'title' | 'tags' | 'decision' | 'visibility' | 'parentId'>;

export function updateNote(id: string, patch: Partial<Fields>) {
  const input = { id, ...patch };
  return updateRow<NoteFragment>(
    notes,
    id,
    patch,
    async () => (await mutate(UpdateNoteDocument, { input })).updateNote,
  );
}
