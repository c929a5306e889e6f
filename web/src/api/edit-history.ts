import { v7 as newId } from 'uuid';

const DEPTH = 200;

/** The ids of this tab's mutations, the latest last. Only the server knows which changed an item. */
export const editHistory = {
  done: Array<string>(),
  undone: Array<string>(),
  /** Settles when every mutation sent so far has. */
  idle: Promise.resolve<unknown>(undefined),
};

/** Sends a mutation under a new id, and remembers it if it succeeds. */
export function recordEdit<Result>(send: (editId: string) => Promise<Result>): Promise<Result> {
  const editId = newId();
  const sent = send(editId).then((result) => {
    editHistory.done = [...editHistory.done, editId].slice(-DEPTH);
    editHistory.undone = [];
    return result;
  });
  editHistory.idle = Promise.allSettled([editHistory.idle, sent]).then(() => undefined);
  return sent;
}
