import type { Editor } from '@tiptap/core';
import { v7 as newId } from 'uuid';
import { notes } from '../../live/workspace.ts';
import { showToast } from '../../ui/toasts.tsx';
import { NoteSource } from '../markdown/note-source.ts';
import { t } from '../strings.ts';
import { SaveQueue, type SaveState } from './save-queue.ts';

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 5000;
/** Saves within this time share an edit id, and so make one version. */
const SITTING_MS = 10 * 60_000;

export interface StoredText {
  id: string;
  version: number;
  markdown: string;
}

/**
 * Keeps one editor and its note in step. The server does all merging: this sends what the person
 * changed, and shows the server's text whenever nothing of theirs is on its way.
 */
export class NoteSession {
  readonly #source = new NoteSource();
  readonly #queue: SaveQueue;
  readonly #closing = new AbortController();
  /** What the editor said when it was last saved or filled. */
  #base = '';
  #latest: StoredText;
  #savedVersion = 0;
  #changedAt: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #sitting = { id: '', endsAt: 0 };

  constructor(
    private readonly editor: Editor,
    note: StoredText,
    userId: string,
    private readonly onState: (state: SaveState) => void,
  ) {
    this.#latest = note;
    this.#queue = new SaveQueue(note.id, userId, {
      onSaved: (saved) => {
        this.#savedVersion = Math.max(this.#savedVersion, saved.note.version);
        notes.put(saved.note);
        if (saved.clashed) showToast(t('clashed'), t('clashedHint'));
      },
      onState: (state) => {
        if (state.status !== 'saved' || this.#changedAt === undefined) onState(state);
        this.#catchUp();
      },
    });
  }

  /** Fills the editor. Mounting it draws its whole document afresh, so this comes after. */
  begin(): void {
    const { signal } = this.#closing;
    if (signal.aborted) return;
    this.#show(this.#latest.markdown);
    this.editor.commands.setTextSelection(0);
    this.editor.on('update', this.#onEdit);
    for (const leaving of ['pagehide', 'visibilitychange']) {
      window.addEventListener(leaving, () => this.#save(), { signal });
    }
    window.addEventListener('beforeunload', (event) => this.#warn(event), { signal });
    void this.#queue.send();
  }

  receive(note: StoredText): void {
    if (note.version >= this.#latest.version) this.#latest = note;
    this.#catchUp();
  }

  /** Gives up the changes that the server refused. */
  discard(): void {
    this.#queue.discard();
    this.#show(this.#latest.markdown);
    this.onState({ status: 'saved' });
  }

  close(): void {
    this.#save();
    this.#closing.abort();
    this.#queue.close();
    this.editor.off('update', this.#onEdit);
  }

  readonly #onEdit = () => {
    if (this.#changedAt === undefined) this.onState({ status: 'saving' });
    this.#changedAt ??= Date.now();
    this.#wait(Math.min(PAUSE_MS, this.#changedAt + LONGEST_WAIT_MS - Date.now()));
  };

  #wait(ms: number): void {
    clearTimeout(this.#timer);
    // An input method's unfinished text is neither saved nor disturbed.
    this.#timer = setTimeout(
      () => (this.editor.view.composing ? this.#wait(PAUSE_MS) : this.#save()),
      ms,
    );
  }

  #save(): void {
    clearTimeout(this.#timer);
    const base = this.#base;
    if (this.#changedAt !== undefined) this.#base = this.#source.write(this.editor.state.doc);
    this.#changedAt = undefined;
    if (this.#base === base) return void this.#queue.send();
    if (Date.now() > this.#sitting.endsAt) {
      this.#sitting = { id: newId(), endsAt: Date.now() + SITTING_MS };
    }
    this.#queue.add({ editId: this.#sitting.id, base, markdown: this.#base });
  }

  #warn(event: BeforeUnloadEvent): void {
    this.#save();
    if (!this.#queue.isEmpty) event.preventDefault();
  }

  #catchUp(): void {
    const { version, markdown } = this.#latest;
    const isBusy = this.#changedAt !== undefined || !this.#queue.isEmpty;
    if (isBusy || version < this.#savedVersion || markdown === this.#base) return;
    if (this.#closing.signal.aborted || this.editor.isDestroyed) return;
    if (this.editor.view.composing) this.#wait(PAUSE_MS);
    else this.#show(markdown);
  }

  #show(markdown: string): void {
    const { tr } = this.editor.state;
    this.#source.read(tr, markdown);
    this.#base = markdown;
    tr.setMeta('addToHistory', false).setMeta('preventUpdate', true);
    this.editor.view.dispatch(tr.setMeta('preventAutolink', true));
  }
}
