export interface Versioned {
  id: string;
  version: number;
}

interface Entry<Row> {
  /** Null once the row is gone. The entry stays, so that a late copy cannot bring it back. */
  row: Row | null;
  version: number;
  /** When this browser last heard of it, on the replica's own clock. */
  heardAt: number;
}

/** An edit that the server has not settled. It changes the rows on show, never the stored ones. */
export type Overlay<Row> = (rows: Map<string, Row>) => void;

/**
 * This browser's copy of one kind of item. Copies come from reads, replies and events in any
 * order: the highest version wins, and an answer never undoes what was heard after it was asked.
 */
export class Replica<Row extends Versioned> {
  readonly #entries = new Map<string, Entry<Row>>();
  readonly #overlays = new Set<Overlay<Row>>();
  readonly #listeners = new Set<() => void>();
  #clock = 0;
  #shown: Map<string, Row> | null = null;

  /** Take this before asking the server, and pass it with the answer. */
  now(): number {
    return ++this.#clock;
  }

  put(row: Row, askedAt = this.now()): void {
    const known = this.#entries.get(row.id);
    if (known && row.version < known.version) return;
    if (known?.row === null && known.heardAt > askedAt) return;
    const heardAt = Math.max(askedAt, known?.heardAt ?? 0);
    this.#entries.set(row.id, { row, version: row.version, heardAt });
    this.#changed();
  }

  drop(id: string, version = 0): void {
    const knownVersion = this.#entries.get(id)?.version ?? 0;
    this.#entries.set(id, {
      row: null,
      version: Math.max(version, knownVersion),
      heardAt: this.now(),
    });
    this.#changed();
  }

  /** Takes a full list of the rows that `covers` picks: any that the list lacks are gone. */
  putAll(rows: Row[], askedAt: number, covers: (row: Row) => boolean): void {
    const listed = new Set(rows.map((row) => row.id));
    for (const [id, entry] of this.#entries) {
      if (entry.row && covers(entry.row) && !listed.has(id) && entry.heardAt < askedAt) {
        this.#entries.set(id, { ...entry, row: null, heardAt: askedAt });
      }
    }
    for (const row of rows) this.put(row, askedAt);
    this.#changed();
  }

  /** Shows an edit until the result is called. */
  overlay(edit: Overlay<Row>): () => void {
    this.#overlays.add(edit);
    this.#changed();
    return () => {
      this.#overlays.delete(edit);
      this.#changed();
    };
  }

  /** The stored rows under the unsettled edits. The same map until something changes. */
  readonly rows = (): ReadonlyMap<string, Row> => {
    if (this.#shown) return this.#shown;
    const shown = new Map<string, Row>();
    for (const [id, { row }] of this.#entries) if (row) shown.set(id, row);
    for (const edit of this.#overlays) edit(shown);
    return (this.#shown = shown);
  };

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Listeners hear once for a burst of changes, so that a long list is built only once. */
  #changed(): void {
    if (!this.#shown) return;
    this.#shown = null;
    queueMicrotask(() => this.#listeners.forEach((listener) => listener()));
  }
}
