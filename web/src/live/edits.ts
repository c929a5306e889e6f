import { showError } from '../ui/toasts.tsx';
import type { Overlay, Replica, Versioned } from './replica.ts';

type Send<Row> = () => Promise<Row>;

/** A function gives the patch for the row as it is stored, which may change meanwhile. */
type Patch<Row> = Partial<Row> | ((row: Row, index: number) => Partial<Row>);

let lastEdit: Promise<unknown> = Promise.resolve();
let draftCount = 0;

/**
 * Shows an edit at once, and lets the server's answer settle it. A refusal puts the row back, says
 * why, and gives null. Edits are sent one at a time, so they land in the order they were made.
 */
export function edit<Row extends Versioned, Answer>(
  replica: Replica<Row>,
  overlay: Overlay<Row>,
  send: Send<Answer>,
  settle: (answer: Answer, askedAt: number) => void,
): Promise<Answer | null> {
  return editRows([replica.overlay(overlay)], async () => {
    const askedAt = replica.now();
    const answer = await send();
    settle(answer, askedAt);
    return answer;
  });
}

/** The same for an edit that spans replicas. `send` stores the answer, then the overlays are lifted. */
export function editRows<Answer>(
  lifts: (() => void)[],
  send: Send<Answer>,
): Promise<Answer | null> {
  const settled = lastEdit.then(async () => {
    try {
      return await send();
    } catch (error) {
      showError(error);
      return null;
    } finally {
      for (const lift of lifts) lift();
    }
  });
  lastEdit = settled;
  return settled;
}

function editRow<Row extends Versioned>(
  replica: Replica<Row>,
  overlay: Overlay<Row>,
  send: Send<Row>,
) {
  return edit(replica, overlay, send, (row, askedAt) => replica.put(row, askedAt));
}

function patching<Row extends Versioned>(ids: string[], patch: Patch<Row>): Overlay<Row> {
  return (rows) => {
    for (const [index, id] of ids.entries()) {
      const row = rows.get(id);
      if (row)
        rows.set(id, { ...row, ...(typeof patch === 'function' ? patch(row, index) : patch) });
    }
  };
}

export function updateRow<Row extends Versioned>(
  replica: Replica<Row>,
  id: string,
  patch: Patch<Row>,
  send: Send<Row>,
) {
  return editRow(replica, patching([id], patch), send);
}

export function updateRows<Row extends Versioned>(
  replica: Replica<Row>,
  ids: string[],
  patch: Patch<Row>,
  send: Send<Row[]>,
) {
  return edit(replica, patching(ids, patch), send, (rows, askedAt) =>
    rows.forEach((row) => replica.put(row, askedAt)),
  );
}

export function deleteRows<Row extends Versioned>(
  replica: Replica<Row>,
  ids: string[],
  send: Send<Row[]>,
) {
  return edit(
    replica,
    (rows) => ids.forEach((id) => rows.delete(id)),
    send,
    (rows) => rows.forEach((row) => replica.drop(row.id, row.version)),
  );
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
  return editRow(replica, overlay, send);
}

/** The identity of a row that the server has yet to make. */
export function newDraft(): Versioned {
  return { id: `draft-${++draftCount}`, version: -1 };
}

export function isDraftId(id: string): boolean {
  return id.startsWith('draft-');
}

export function isDraft(row: Versioned): boolean {
  return row.version < 0;
}
