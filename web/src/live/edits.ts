import { showError } from '../ui/toasts.tsx';
import type { Overlay, Replica, Versioned } from './replica.ts';

type Send<Row> = () => Promise<Row>;

let lastEdit: Promise<unknown> = Promise.resolve();
let draftCount = 0;

/**
 * Shows an edit at once, and lets the server's answer settle it. A refusal puts the row back, says
 * why, and gives null. Edits are sent one at a time, so they land in the order they were made.
 */
function edit<Row extends Versioned>(
  replica: Replica<Row>,
  overlay: Overlay<Row>,
  send: Send<Row>,
  settle = (row: Row, askedAt: number) => replica.put(row, askedAt),
): Promise<Row | null> {
  const lift = replica.overlay(overlay);
  const settled = lastEdit.then(async () => {
    try {
      const askedAt = replica.now();
      const row = await send();
      settle(row, askedAt);
      return row;
    } catch (error) {
      showError(error);
      return null;
    } finally {
      lift();
    }
  });
  lastEdit = settled;
  return settled;
}

export function updateRow<Row extends Versioned>(
  replica: Replica<Row>,
  id: string,
  patch: Partial<Row>,
  send: Send<Row>,
) {
  const overlay: Overlay<Row> = (rows) => {
    const row = rows.get(id);
    if (row) rows.set(id, { ...row, ...patch });
  };
  return edit(replica, overlay, send);
}

export function deleteRow<Row extends Versioned>(
  replica: Replica<Row>,
  id: string,
  send: Send<Row>,
) {
  return edit(
    replica,
    (rows) => rows.delete(id),
    send,
    (row) => replica.drop(id, row.version),
  );
}

export function restoreRow<Row extends Versioned>(
  replica: Replica<Row>,
  row: Row,
  send: Send<Row>,
) {
  return edit(replica, (rows) => rows.set(row.id, row), send);
}

/** The new row's event can come before the reply: `isSame` spots it, so that it never shows twice. */
export function createRow<Row extends Versioned>(
  replica: Replica<Row>,
  draft: Row,
  isSame: (row: Row) => boolean,
  send: Send<Row>,
) {
  const before = replica.rows();
  const overlay: Overlay<Row> = (rows) => {
    const hasArrived = [...rows.values()].some((row) => !before.has(row.id) && isSame(row));
    if (!hasArrived) rows.set(draft.id, draft);
  };
  return edit(replica, overlay, send);
}

/** The identity of a row that the server has yet to make. */
export function newDraft(): Versioned {
  return { id: `draft-${++draftCount}`, version: -1 };
}

export function isDraft(row: Versioned): boolean {
  return row.version < 0;
}
