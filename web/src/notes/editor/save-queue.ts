import { v7 as newId } from 'uuid';
import * as z from 'zod/mini';
import { client } from '../../api/client.ts';
import { errorCode } from '../../api/errors.ts';
import { SaveNoteDocument, type SaveNoteMutation } from '../../generated/graphql.ts';

const RETRY_MS = 3000;
const PASSING = ['UNAVAILABLE', 'RATE_LIMITED', 'INTERNAL'];

const saves = z.array(
  z.object({ key: z.string(), editId: z.string(), base: z.string(), markdown: z.string() }),
);
type Save = z.infer<typeof saves>[number];

export type SaveState =
  | { status: 'saved' | 'saving' | 'waiting' }
  | { status: 'refused'; error: unknown; markdown: string };

interface Listener {
  onSaved: (saved: SaveNoteMutation['saveNote']) => void;
  onState: (state: SaveState) => void;
}

/**
 * Sends a note's saves in order, each until it is answered. They wait in the browser's storage, so
 * the next page to open the note sends what this one could not. Each has a key, and happens once.
 */
export class SaveQueue {
  #saves: Save[] = [];
  /** The first save may have reached the server, so it must be sent again just as it was. */
  #isInDoubt = true;
  #isSending = false;
  #isClosed = false;
  readonly #storageKey: string;

  constructor(
    private readonly noteId: string,
    userId: string,
    private readonly listener: Listener,
  ) {
    const prefix = `rookery.unsaved.${userId}.${noteId}.`;
    this.#storageKey = prefix + newId();
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(prefix))) {
      this.#saves.push(...saves.parse(JSON.parse(localStorage.getItem(key) ?? '[]')));
      localStorage.removeItem(key);
    }
    this.#store();
  }

  get isEmpty(): boolean {
    return this.#saves.length === 0;
  }

  add(save: Omit<Save, 'key'>): void {
    const last = this.#saves.length > 1 || !this.#isInDoubt ? this.#saves.at(-1) : undefined;
    const joins = last?.markdown === save.base;
    if (joins) this.#saves.pop();
    this.#saves.push({ ...save, base: joins ? last.base : save.base, key: newId() });
    this.#store();
    void this.send();
  }

  discard(): void {
    this.#saves = [];
    this.#store();
  }

  close(): void {
    this.#isClosed = true;
  }

  async send(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    let state: SaveState = { status: 'saved' };
    try {
      for (let save = this.#saves[0]; save; save = this.#saves[0]) await this.#sendFirst(save);
    } catch (error) {
      this.#isInDoubt = PASSING.includes(errorCode(error));
      const markdown = this.#saves.at(-1)?.markdown ?? '';
      state = this.#isInDoubt ? { status: 'waiting' } : { status: 'refused', error, markdown };
      if (this.#isInDoubt && !this.#isClosed) setTimeout(() => void this.send(), RETRY_MS);
    }
    this.#isSending = false;
    this.listener.onState(state);
  }

  async #sendFirst({ key, editId, base, markdown }: Save): Promise<void> {
    this.#isInDoubt = true;
    const { data } = await client.mutate({
      mutation: SaveNoteDocument,
      variables: { input: { id: this.noteId, base, markdown } },
      context: { headers: { 'edit-id': editId, 'idempotency-key': key } },
      fetchPolicy: 'no-cache',
    });
    this.#saves.shift();
    this.#store();
    if (data) this.listener.onSaved(data.saveNote);
  }

  #store(): void {
    try {
      if (this.isEmpty) localStorage.removeItem(this.#storageKey);
      else localStorage.setItem(this.#storageKey, JSON.stringify(this.#saves));
    } catch {
      // Storage is full. The saves still go out, and the page warns before it closes.
    }
  }
}
