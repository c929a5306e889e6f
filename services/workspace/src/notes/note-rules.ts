import { type Actor, AppError, MAX_NOTE_LENGTH, notFound, type WholeNote } from '#libs/contracts';
import type { Item, Work } from '../changes/items.ts';
import { Prisma } from '../generated/client.ts';
import { lineage, seesLiveNote } from './access.ts';

const MAX_DEPTH = 10;

type Row = WholeNote & Item;

/** The rules of every change, undo and restore included. */
export async function settleNote(work: Work, next: Row, previous?: Row): Promise<void> {
  if (next.markdown.length > MAX_NOTE_LENGTH) {
    throw new AppError('TOO_LARGE', `A note holds at most ${MAX_NOTE_LENGTH} characters.`);
  }
  guardDecision(work.actor, next, previous);
  if (previous && next.visibility !== previous.visibility) requireAuthor(work.actor, next);
  if (next.parentId && next.parentId !== previous?.parentId) await checkParent(work, next);
}

/** An author's note that only a private parent hid stays private when it moves to the top. */
export async function visibilityUnder({ tx, actor }: Work, note: Row, parentId: string | null) {
  if (parentId || !note.parentId || note.userId !== actor.userId) return note.visibility;
  const hidden = await tx.$queryRaw<{ id: string }[]>`
    SELECT i.id FROM workspace.notes i WHERE i.id = ${note.id}::uuid
      AND EXISTS ${lineage(Prisma.sql`SELECT FROM n WHERE visibility = 'PRIVATE'`)}`;
  return hidden.length > 0 ? 'PRIVATE' : note.visibility;
}

function guardDecision({ agentId }: Actor, next: Row, previous?: Row): void {
  if (!agentId) return;
  const isDecided = [next, previous].some((note) => note?.decision && note.decision !== 'PROPOSED');
  const fields = ['decision', 'title', 'markdown', 'deletedAt'] as const;
  if (isDecided && fields.some((field) => next[field] !== previous?.[field])) {
    const message =
      'Only a person accepts or supersedes a decision, or changes it afterwards. Write a note with decision PROPOSED.';
    throw new AppError('FORBIDDEN', message);
  }
}

function requireAuthor(actor: Actor, note: Row): void {
  if (actor.userId === note.userId) return;
  throw new AppError('FORBIDDEN', 'Only its author can change who sees a note.');
}

async function checkParent({ tx, actor }: Work, note: Row): Promise<void> {
  // Two moves at once could otherwise each put one note inside the other.
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`notes:${actor.teamId}`}, 0))`;
  const above = await tx.$queryRaw<{ id: string; isPrivate: boolean }[]>`
    SELECT above.* FROM workspace.notes i,
      LATERAL ${lineage(Prisma.sql`SELECT id, visibility = 'PRIVATE' AS "isPrivate" FROM n`)} above
    WHERE i.id = ${note.parentId}::uuid AND ${seesLiveNote(actor)}`;
  if (above.length === 0) throw notFound('parent note');
  if (above.some(({ id }) => id === note.id)) {
    throw new AppError('INVALID', 'parentId: A note cannot go inside itself.');
  }
  if (above.length >= MAX_DEPTH) {
    throw new AppError('TOO_LARGE', `parentId: That note is already ${MAX_DEPTH} levels deep.`);
  }
  if (above.some(({ isPrivate }) => isPrivate)) requireAuthor(actor, note);
}
