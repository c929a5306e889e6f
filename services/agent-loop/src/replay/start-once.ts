import { AppError, type Call } from '#libs/contracts';
import { messageIdOf } from '../conversations/messages.service.ts';

type Start = {
  create(id: string): Promise<unknown>;
  /** Whether the row with this id was made for the same input. Null if there is none. */
  isSame(id: string): Promise<boolean | null>;
};

/** Gives the id of what was started. It comes from the call's key, so a repeat cannot add a row. */
export async function startOnce({ actor, key }: Call, start: Start): Promise<string> {
  const id = messageIdOf(actor, key);
  try {
    await start.create(id);
  } catch (error) {
    const isSame = key === undefined ? null : await start.isSame(id);
    if (isSame === null) throw error;
    if (!isSame) {
      throw new AppError('CONFLICT', 'This idempotency key was used for a different request.');
    }
  }
  return id;
}
